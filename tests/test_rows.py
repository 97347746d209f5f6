from datetime import date

from itembank.items.models import Rights, Tag
from itembank.rows import create, insert

MANY = 300_000  # more values than any build of SQLite takes in one query


def test_a_filter_takes_any_number_of_keys_or_texts(bank):
    tag = bank.tags.create(name='it\'s "100%", {né}')
    bank.tags.create(name="other")
    assert list(Tag.objects.filter(pk__among=range(-MANY, tag.pk + 1))) == [tag]
    assert list(Tag.objects.filter(bank__among=[bank.pk], name__among=[tag.name, "?"])) == [tag]
    assert list(Tag.objects.filter(pk__among=[10**30, tag.pk])) == [tag]
    assert not Tag.objects.filter(pk__among=[])
    assert Tag.objects.exclude(pk__among=[]).count() == 2


def test_inserted_rows_get_constants_and_defaults(bank):
    rows = [("A %s", ["tests"]), ("B", [])]
    insert(Rights, "holder purposes", rows, bank=bank, until=date(2030, 1, 2))
    stored = bank.rights.order_by("pk").values_list("holder", "purposes", "until", "revision")
    assert list(stored) == [(*row, date(2030, 1, 2), 1) for row in rows]


def test_created_objects_get_their_own_keys_across_statements(bank, monkeypatch):
    monkeypatch.setattr("itembank.rows._VALUES", 20)
    tags = [Tag(bank=bank, name=str(n * 7 % 25)) for n in range(25)]
    create(tags)
    assert {tag.pk: tag.name for tag in tags} == dict(bank.tags.values_list("pk", "name"))
