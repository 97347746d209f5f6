from datetime import timedelta

from django.utils import timezone

from itembank.accounts.actors import OPERATOR, Actor
from itembank.banks.administration import create_bank
from itembank.banks.permissions import visible_banks
from itembank.demo import catalogue
from itembank.demo.building import demo_account
from itembank.items.lookup import latest_versions
from itembank.reviews.queues import to_review
from itembank.reviews.tasks import pending_tasks


def test_the_demo_shows_its_story_and_leaves_a_real_bank_of_the_same_name_alone(
    db, storage, client
):
    real = create_bank(OPERATOR, "demo")
    user = demo_account(print)
    [bank] = visible_banks(Actor(user))
    assert (bank.slug, real.items.count(), real.audit.count()) == ("demo-2", 0, 1)
    assert demo_account(print) == user

    items = catalogue.load()
    versions = {str(version): version for version in latest_versions(bank)}
    assert versions.keys() == items.keys()
    for id, item in items.items():
        assert versions[id].content.response.key_text == (item.typed_key or item.key)
        assert ("<img" in "".join(versions[id].content.html)) == bool(item.picture)

    tasks = pending_tasks(bank)
    assert {str(t.version) for t in tasks.filter(kind="drift")} == {
        id for id, i in items.items() if i.drift
    }
    assert [str(t.version) for t in tasks.filter(kind="likely_miskey")] == [
        id for id, i in items.items() if i.typed_key
    ]
    assert {str(t.version) for t in tasks} == {
        id for id, i in items.items() if i.drift or i.typed_key
    }
    assert len(to_review(Actor(user), bank)) == 2
    assert bank.rights.get().until - timezone.localdate() < timedelta(days=30)
    assert bank.simulations.get().details["by_time"]

    client.force_login(user)
    pages = {b.name: client.get(f"/banks/demo-2/responses/{b.pk}/") for b in bank.batches.all()}
    assert [name for name in pages if "Link as a paper form" in pages[name].text] == ["pilot"]
    form = client.get("/banks/demo-2/calibration/new/form/").context["form"]
    assert form.fields["batches"].choices == [("pilot", "pilot")]
