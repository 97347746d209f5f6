"""A bank with one of everything that a route can name, and a way to ask every route."""

import re
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from http.cookies import SimpleCookie

from django.apps import apps
from django.core.files.base import ContentFile
from django.db import transaction
from django.urls import URLResolver, get_resolver
from PIL import Image
from rest_framework.test import APIClient

from itembank.accounts.actors import OPERATOR, Actor
from itembank.accounts.models import User
from itembank.accounts.tokens import create_token
from itembank.accounts.users import demo_code
from itembank.analyses.orders import positions_order, scores_order
from itembank.backups.downloads import start_backup
from itembank.banks.administration import set_roles
from itembank.banks.models import Bank, Role
from itembank.demo.building import demo_account
from itembank.items.formats import Matrix, ShortAnswer
from itembank.items.media import adding_media
from itembank.items.pictures import Picture
from itembank.items.rights.evidence import add_evidence
from itembank.items.saved_views import save_view
from itembank.items.stimuli import save_stimulus
from itembank.items.versions import Draft, NewItem, create_items
from itembank.jobs import work
from itembank.jobs.models import Job, State
from itembank.pools.delivery import create_delivery_token
from itembank.reviews.comments import comment
from itembank.reviews.writing import Wanted, assign_writing
from itembank.simulations.orders import request_for
from itembank.simulations.trial import Trial
from tests.builders import draft
from tests.reviews.steps import send
from tests.samples import item_table

METHODS = ("get", "post", "put", "patch", "delete")
QUESTION = "Which harbour lies nearest to the lighthouse that the keeper left in the storm?"


def routes(patterns=None, prefix=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, prefix + str(entry.pattern))
        else:
            yield prefix + str(entry.pattern)


def short(route):
    """`~/items/{id}/` for `banks/<slug:bank>/items/<str:id>/`."""
    return re.sub(r"<\w+:(\w+)>", r"{\1}", route.replace("banks/<slug:bank>", "~")) or "/"


ROUTES = sorted(set(map(short, routes())))
_CLIENT = APIClient(raise_request_exception=False)


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def ask(method, path, credentials, form=None):
    """The answer, with `sent` as its whole body. What the request changed is undone."""
    with undone():
        _CLIENT.cookies = SimpleCookie(credentials.get("cookies"))
        answer = getattr(_CLIENT, method)(path, form, headers=credentials.get("headers"))
        answer.sent = answer.getvalue()
    return answer


def session_of(user, holding=()):
    (client := APIClient()).force_login(user)
    (session := client.session).update(holding)
    session.save()
    return {"cookies": {name: cookie.value for name, cookie in client.cookies.items()}}


def bearing(token):
    return {"headers": {"Authorization": f"Bearer {token}"}}


@dataclass
class FullBank:
    bank: Bank
    people: dict  # by role
    examples: dict  # from a pattern of routes to values; later patterns overrule earlier ones
    delivery_token: str

    def trial(self):
        """What a session holds in the middle of a tried test."""
        trial = Trial.start(OPERATOR, self.bank, request_for(self.bank, release="first-pool"))
        return {f"tried-test-{self.bank.pk}": trial.saved()}

    def values(self, route):
        found = [values for pattern, values in self.examples.items() if re.search(pattern, route)]
        return {name: value for values in found for name, value in values.items()}

    def path(self, route, **others):
        values = self.values(route) | others
        path = route.replace("~", "banks/{bank}").format(**values).lstrip("/")
        return f"/{path}?{values.get('query', '')}"


def full_bank(text="Some text"):
    """The demo bank and what it lacks. The added things hold `text`."""
    demo = demo_account(lambda _: None)
    Bank.objects.update(is_demo=False)
    bank = Bank.objects.get()
    people = {role: User.objects.create(username=role) for role in Role.values}
    for role, user in people.items():
        set_roles(OPERATOR, bank, user, [role])
    people["root"] = User.objects.create(username="root", is_superuser=True)
    release = bank.releases.get(name="first-pool")
    delivery, secret = create_delivery_token(OPERATOR, release, text)
    examples = {
        "": {"bank": bank.slug, "domain": "M", "code": "M", "number": 1, "extension": "csv"},
        "releases/|delivery/": {"name": release.name, "before": release.name, "pk": delivery.pk},
        "accounts/": {"pk": people["viewer"].pk, "username": "viewer"},
        "demo/": {"code": demo_code(demo)},
        "format_name": {"format_name": "bundle"},
        "releases/.*/compare/": {"query": f"with={release.name}"},
        "try-test/": {"query": f"release={release.name}"},
    }
    examples |= _analyses(bank) | _writing(bank, people, text) | _imports(bank, people, text)
    work.run((backup := start_backup(Actor(people["root"]))).pk)
    examples["backup/"] = {"pk": backup.pk}
    return FullBank(bank, people, examples, secret)


def _analyses(bank):
    run, batch = bank.runs.filter(kind="calibrate").earliest("pk"), bank.batches.latest("pk")
    scores = work.run_now(OPERATOR, bank, scores_order(bank.domain("M"), [batch]))["run"]
    effects = work.run_now(OPERATOR, bank, positions_order(bank.domain("M"), [batch], [1, 6]))[
        "run"
    ]
    pool = bank.pools.first() or bank.pools.create(domain=bank.domain("M"), name="saved")
    simulation = bank.simulations.first().pk
    return {
        "{id}": {"id": bank.releases.get(name="first-pool").items.first().version},
        "runs/": {"pk": run.pk, "name": "wright"},
        "runs/.*/scores/": {"pk": scores},
        "adopt-effects/": {"pk": effects},
        "calibration/new/": {"kind": "dif"},
        "responses/|batches/": {"pk": batch.pk},
        "pools/": {"name": pool.name},
        "designs/": {"name": bank.designs.first().name},
        "simulations/": {"pk": simulation, "name": "error", "query": f"simulation={simulation}"},
        "simulations/compare/": {"query": f"simulation={simulation}&simulation={simulation}"},
        "maintenance/": {"pk": _newest("drift.MaintenanceReport")},
        "tasks/": {"pk": _newest("reviews.Task", closed_at=None)},
    }


def _writing(bank, people, text):
    maths, picture = bank.domain("M"), Picture.of(Image.new("RGB", (4, 4), "red"))
    html = f'<p>{QUESTION} {escape(text)}<img src="media/{picture.name}" alt="{escape(text)}"></p>'
    with adding_media(bank, [picture]):
        stimulus = save_stimulus(OPERATOR, bank, text, [html])
    responses = (
        ShortAnswer(accepted=(text,), unit=text),
        Matrix(options=(escape(text), "No"), rows=(escape(text), "Other"), key=(0, 1)),
    )
    drafts = [draft(maths, each, title=text, question=html, instruction=html) for each in responses]
    drafts = [Draft(**vars(each) | {"stimulus": stimulus}) for each in drafts]
    new = [NewItem(each, source=text, origin={"study": text}) for each in drafts]
    version, enemy = create_items(OPERATOR, bank, new)
    version.item.enemies.add(enemy.item)
    send(version, Actor(people["guest_reviewer"]))
    [writing] = assign_writing(OPERATOR, bank, people["author"], [Wanted(maths, 1)], note=text)
    create_token(OPERATOR, people["author"], text, bank=bank)
    licence = bank.rights.first()
    template = bank.templates.create(name="Model", model=version.saves.first())
    return {
        "~/items/{id}/($|review|comm|approve|edit|enem|near|hints|history/|try|compare|origin)": {
            "id": version,
            "enemy": enemy,
            "thread": comment(OPERATOR, version.item, text).pk,
        },
        "enemies/$": {"form": {"enemy": str(enemy)}},
        "~/items/{id}/restore/": {"id": enemy, "form": {"save": str(enemy), "seen": str(enemy)}},
        "media/": {"name": picture.name},
        "stimuli/": {"pk": stimulus.stimulus_id},
        "templates/": {"pk": template.pk},
        "views/": {"pk": save_view(OPERATOR, bank, "Drafts", "status=draft", shared=True).pk},
        "fields/": {"pk": bank.custom_fields.create(name="Remark", kind="text").pk},
        "licences/": {"pk": licence.pk},
        "evidence/{pk}": {"pk": add_evidence(OPERATOR, licence, ContentFile(b"Yes", "a.txt")).pk},
        "review-assignments/|assignments/review/": {"pk": version.assignments.get().pk},
        "writing-assignments/|assignments/writing/": {"pk": writing.pk},
        "account/tokens/": {"pk": people["author"].tokens.get().pk},
    }


def _imports(bank, people, text):
    (client := APIClient()).force_login(people["author"])
    table = ContentFile(item_table().encode(), f"{text.replace('/', '')}.csv")
    client.post(f"/banks/{bank.slug}/import/items/", {"sources": [table]})
    while job := Job.objects.filter(state=State.QUEUED).last():
        work.run(job.pk)
    return {
        "import/": {"pk": bank.pending_imports.get().pk},
        "examples/": {"name": "items.csv"},
        "jobs/": {"pk": _newest("jobs.Job", kind="import_items")},
    }


def _newest(model, **conditions):
    return apps.get_model(model).objects.filter(**conditions).latest("pk").pk
