from typing import Any

from django.db import migrations

from itembank.items.content import Content
from itembank.items.minhash import marks_of
from itembank.rows import batches, insert


def mark_anew(apps: Any, _editor: Any) -> None:
    """The marks for near-duplicates come from another hash than before."""
    stored = apps.get_model("items", "WordingMark")
    stored.objects.all().delete()
    latest = apps.get_model("items", "ItemVersion").objects.filter(is_latest=True)
    for keys in batches(list(latest.values_list("pk", flat=True)), 5000):
        versions = list(latest.filter(pk__in=keys).values_list("item", "bank", "data"))
        marks = marks_of(Content.from_json(data) for _item, _bank, data in versions)
        rows = (
            (mark ^ bank, item)
            for (item, bank, _data), own in zip(versions, marks, strict=True)
            for mark in own
        )
        insert(stored, "value item", rows)


class Migration(migrations.Migration):
    dependencies = [("items", "0001_initial")]
    operations = [migrations.RunPython(mark_anew)]
