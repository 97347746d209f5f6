"""Writes this version's stored bank: `python -m tests.backups.make_stored`.

It is the demo bank, with one more of each thing that the demo lacks. Once a version is released,
its two files in stored/ never change, and test_stored.py holds every later version to them.
"""

import io
import json
import os
from importlib.metadata import version
from pathlib import Path

import django

STORED = Path(__file__).with_name("stored")


def run(name, *arguments):
    from django.core.management import call_command

    output = io.StringIO()
    call_command(name, *map(str, arguments), "--json", stdout=output)
    return json.loads(output.getvalue())


def add_items(bank, author):
    from itembank.accounts.actors import OPERATOR
    from itembank.items import enemies, formats, starters, stimuli, working_copies
    from itembank.items.sheets import Sheet
    from itembank.reviews.assigning import Appointment, send_for_review
    from itembank.reviews.deciding import answer_first
    from tests.builders import make_items

    maths = bank.domain("M")
    responses = [
        formats.MultipleChoice(options=("1", "2", "3"), key=(0, 2)),
        formats.Matrix(rows=("2", "3"), options=("even", "odd"), key=(0, 1)),
        formats.ShortAnswer(accepted=("four",)),
        formats.Essay(points=3),
    ]
    approved = [make_items(maths, response=response)[0] for response in responses]
    enemies.make_enemies(OPERATOR, bank, approved[:2])
    starters.add_template(OPERATOR, approved[0], "Sums")
    shared = stimuli.save_stimulus(OPERATOR, bank, "A market", ["<p>A pear costs 2 coins.</p>"])
    [draft] = stimuli.pin(OPERATOR, shared, make_items(maths, approved=False))
    subject = working_copies.subject_of(draft.item)
    working_copies.keep(author, bank, subject, None, Sheet(title="Unfinished"), None)
    appointment = Appointment(author.user, answer_first=True)
    send_for_review(OPERATOR, bank, [(draft, draft.revision)], appointment)
    answer_first(author, draft, draft.revision, "B")
    return approved[2]


def add_the_rest(bank, user, typed):
    from django.conf import settings
    from django.core.files.base import ContentFile

    from itembank.accounts.actors import OPERATOR
    from itembank.items.rights.evidence import add_evidence
    from itembank.reviews.tasks import pending_tasks
    from tests.builders import make_batch

    add_evidence(OPERATOR, bank.rights.first(), ContentFile(b"You may use it.", "letter.txt"))
    bank.import_habits.create(kind="responses", headers="0" * 64, options={"columns": {}})
    for name, answers in (("typed", ["four", "five"]), ("erased", ["three", "four"])):
        make_batch([typed], {"person": [1, 2], "version": [typed.pk] * 2, "answer": answers}, name)
    run("erase_persons", bank.slug, "--batch", "erased")
    drifted = pending_tasks(bank).filter(kind="drift").first().version
    run("decide", bank.slug, drifted, "accept", "--reason", "The curriculum changed.")
    first = bank.batches.order_by("pk").first().name
    run("scores", bank.slug, "--domain", "M", "--batch", first, "--out", settings.HOME / "s.csv")
    run("save_pool", bank.slug, "picked", "--domain", "M", "--items", typed)
    run("delivery_token", bank.slug, "--release", "first-pool")
    run("create_token", user.username)


def add_ways_to_sign_in(user):
    from allauth.mfa.totp.internal.auth import TOTP

    user.emailaddress_set.create(email="demo@example.org", verified=True, primary=True)
    user.socialaccount_set.create(provider="oidc", uid="1")
    TOTP.activate(user, "A" * 32)


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # a new, temporary data folder
    django.setup()
    from itembank.accounts.actors import Actor
    from itembank.backups.schema import Schema
    from itembank.backups.upgrading import upgrade
    from itembank.banks.models import Bank
    from itembank.demo.building import demo_account

    upgrade()
    user = demo_account(print)
    bank = Bank.objects.get()
    add_the_rest(bank, user, add_items(bank, Actor(user)))
    add_ways_to_sign_in(user)
    STORED.mkdir(exist_ok=True)
    path = STORED / f"{version('itembank')}.zip"
    path.unlink(missing_ok=True)
    run("backup", path)
    path.chmod(0o644)
    facts = {
        "items": run("items", bank.slug)["items"],
        "releases": dict(bank.releases.values_list("name", "checksum")),
        "responses": dict(bank.batches.values_list("name", "responses")),
    }
    path.with_suffix(".json").write_text(json.dumps(facts, ensure_ascii=False) + "\n")
    empty = [label for label, model in Schema().models().items() if not model.objects.exists()]
    print(f"Wrote {path}. Tables with no row: {', '.join(empty)}")


if __name__ == "__main__":
    main()
