import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image

from itembank.accounts.actors import OPERATOR
from itembank.errors import Conflict, Forbidden, Refusal
from itembank.items.attributes import Attributes
from itembank.items.enemies import make_enemies
from itembank.items.lookup import find_version, latest_versions
from itembank.items.media import adding_media
from itembank.items.models import ItemVersion
from itembank.items.pictures import Picture
from itembank.items.rights import Terms, set_rights
from itembank.items.versions import retire
from itembank.loop import bulk
from itembank.loop.bulk import BulkChange
from itembank.reviews.approval import approve
from tests.builders import give_parameters, make_items
from tests.loop.finding import add_field, describe, write


def edit(bank, change, actor=OPERATOR):
    token = bulk.preview(actor, bank, latest_versions(bank), change).token
    return bulk.apply(actor, bank, latest_versions(bank), change, token)


def test_it_keeps_media_rights_and_enemies_and_leaves_the_frozen_version(bank, maths, signed_in):
    picture = Picture.of(Image.new("RGB", (4, 4)), photograph=False)
    with adding_media(bank, [picture]):
        frozen = write(maths, f'<img src="media/{picture.name}" alt="A square">')
    approve(OPERATOR, bank, [(frozen, 1)])
    give_parameters([frozen])
    enemy = write(maths)
    make_enemies(OPERATOR, bank, [frozen, enemy])
    set_rights(OPERATOR, bank, [frozen.item], "A study", Terms(holder="Them"))
    stored = ItemVersion.objects.filter(pk=frozen.pk)
    before, client = stored.values().get(), signed_in("author")
    order = {"filters": {"domain": "M"}, "subdomain": "2", "attributes": {"add_tags": ["x"]}}

    preview = client.post("/api/banks/main/bulk-edit/", order, format="json").json()
    told = [
        (i["new_id"], i["starts_version"], i["leaves_parameters_behind"]) for i in preview["items"]
    ]
    assert told == [("M0011212", True, True), ("M0021211", False, False)]
    assert (stored.values().get(), bank.tags.count()) == (before, 0)

    client.post("/api/banks/main/bulk-edit/", order | {"token": preview["token"]}, format="json")
    assert [str(version) for version in latest_versions(bank)] == ["M0011212", "M0021211"]
    assert stored.values().get() == before | {"is_latest": False}
    new = find_version(bank, "M0011212")
    assert (new.status, new.data, new.content.media) == ("draft", frozen.data, {picture.name})
    assert (new.item.rights.holder, new.item.enemies.get()) == ("Them", enemy.item)


def test_attributes_start_no_version_and_are_audited_for_each_item_that_changes(bank, maths):
    add_field(bank, "Year", "number")
    done, open_one = make_items(maths, 2)
    change = {"band": 2, "add_tags": ("Sea",), "fields": {"Year": "8"}}
    describe(done, **change)
    result = edit(bank, BulkChange(Attributes(**change | {"add_tags": ("SEA",)})))
    assert [effect.version for effect in result.changed] == [open_one]
    assert list(latest_versions(bank).values_list("status", "revision")) == [("approved", 1)] * 2
    entry = bank.audit.latest("pk")
    assert (entry.subject, entry.details) == (str(open_one), change | {"add_tags": ["Sea"]})
    edit(bank, BulkChange(Attributes(band=None, remove_tags=("sea",), fields={"Year": ""})))
    assert set(bank.items.values_list("band", "tags", "field_values")) == {(None, None, None)}
    assert not bank.tags.exists()


def test_nothing_is_applied_once_the_items_differ_from_the_preview(bank, maths):
    version, change = write(maths), BulkChange(Attributes(band=1), demand="2")
    token = bulk.preview(OPERATOR, bank, latest_versions(bank), change).token
    approve(OPERATOR, bank, [(version, 1)])
    with pytest.raises(Conflict):
        bulk.apply(OPERATOR, bank, latest_versions(bank), change, token)
    assert (ItemVersion.objects.count(), bank.items.get().band) == (1, None)


def test_a_retired_item_is_not_brought_back_and_only_maintainers_retire(bank, maths, member):
    retired, _other = make_items(maths, 2)
    retire(OPERATOR, retired.item, "Leaked")
    assert [e.id for e in edit(bank, BulkChange(demand="2")).changed] == ["M0021122"]
    with pytest.raises(Forbidden):
        edit(bank, BulkChange(retire="Old"), member("author"))
    edit(bank, BulkChange(retire="Old"))
    assert set(ItemVersion.objects.values_list("status", flat=True)) == {"retired"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (BulkChange(), "what to change"),
        (BulkChange(subdomain="1"), "one domain"),
        (BulkChange(Attributes(band=6)), "1 to 5"),
        (BulkChange(Attributes(fields={"Colour": "red"})), "no field “Colour”"),
        (BulkChange(Attributes(fields={"Year": "1,250"})), "takes: a number"),
    ],
)
def test_a_change_that_cannot_be_made_is_refused_in_the_preview(bank, maths, change, message):
    add_field(bank, "Year", "number"), write(maths), write(bank.domain("L"))
    with pytest.raises(Refusal, match=message):
        bulk.preview(OPERATOR, bank, latest_versions(bank), change)


def test_the_number_of_queries_does_not_grow_with_the_items(bank, maths):
    def queries_with(more, demand):
        make_items(maths, more)
        with CaptureQueriesContext(connection) as queries:
            edit(bank, BulkChange(Attributes(int(demand), add_tags=(str(more),)), demand=demand))
        return len(queries)

    queries_with(1, "2")  # so that both rounds meet open drafts as well as frozen versions
    assert queries_with(2, "3") == queries_with(20, "2")
