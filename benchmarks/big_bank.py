"""A bank of any size, inserted straight into the tables, since the product would take minutes."""

import json
import random
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from itembank.accounts.models import User
from itembank.banks.models import Bank
from itembank.items import models as m
from itembank.items.content import Content
from itembank.items.duplicates import MARKS
from itembank.items.formats import SingleChoice
from itembank.parameters.models import Adoption, ParameterRecord
from itembank.reviews.models import Task

_rng = random.Random(1)
WORDS = [
    "".join(_rng.choices("abcdefghiklmnoprstuvw", k=_rng.randint(3, 8))) for _ in range(20_000)
]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
_STATES = ["approved"] * 14 + ["draft"] * 4 + ["in_review", "retired"]


def insert(model: Any, names: str, rows: Iterable[Sequence[Any]], /, **same: Any) -> None:
    """Columns that are not named take their value from `same`, or their default."""
    varying = [model._meta.get_field(name) for name in names.split()]
    rest = [f for f in model._meta.concrete_fields if f not in varying and not f.primary_key]
    sample = model(**same)
    tail = [field.get_db_prep_save(field.pre_save(sample, True), connection) for field in rest]
    columns = ", ".join(f'"{field.column}"' for field in (*varying, *rest))
    slots = ", ".join(["%s"] * (len(varying) + len(rest)))
    with connection.cursor() as cursor:
        statement = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({slots})"
        cursor.executemany(statement, [(*row, *tail) for row in rows])


@transaction.atomic
def grow(bank: Bank, size: int, authors: Sequence[User]) -> None:
    """Adds items up to `size`. An item, its version and its parameters share one key."""
    keys = range(bank.items.count() + 1, size + 1)
    _items(bank, keys)
    approved = _versions(bank, keys, authors)
    _attributes(bank, keys)
    calibrated = [key for key in approved if key % 10]
    estimates = ((k, k, _rng.gauss(0, 1.2), _rng.randint(100, 5000)) for k in calibrated)
    insert(ParameterRecord, "id version b n", estimates, model="rasch", origin="simulated")
    insert(Adoption, "version record", ((key, key) for key in calibrated))
    insert(Task, "version", ((key,) for key in calibrated[::50]), kind="misfit")


def _items(bank: Bank, keys: range) -> None:
    domains = list(bank.domains.values_list("pk", flat=True))
    rights = bank.rights.get_or_create(holder="A publisher")[0].pk
    rows = (
        (k, domains[k % 3], k, f"src-{k}", _rng.randint(1, 5), *origin)
        for k in keys
        for origin in [("A study", rights if k % 200 else None) if k % 20 == 0 else ("", None)]
    )
    insert(m.Item, "id domain number source_id band source rights", rows, bank=bank)
    # Random marks fill their table as real ones would.
    marks = sorted((_rng.getrandbits(62), key) for key in keys for _ in range(MARKS))
    insert(m.WordingMark, "value item", marks)


def _versions(bank: Bank, keys: range, authors: Sequence[User]) -> list[int]:
    """Returns the keys of the approved."""
    domains = [(d, list(d.subdomains.all()), list(d.demands.all())) for d in bank.domains.all()]
    response = SingleChoice(("one", "two", "three", "four"), 1)
    data = json.dumps(Content(("<p>@</p>",), "<p>Which is right?</p>", "", response).to_json())
    versions, texts = [], []
    for key in keys:
        domain, subdomains, demands = domains[key % 3]
        subdomain, demand, status = map(_rng.choice, (subdomains, demands, _STATES))
        id = f"{domain.code}{key:06}1{subdomain.number}{demand.number}1"
        words = _rng.choices(WORDS, cum_weights=_ZIPF, k=33)
        title, wording = " ".join(words[:3]), " ".join(words[3:])
        place = m.domain_places(domain.pk)[0] + key * 100 + 1
        state = (status, status in ("approved", "retired"), data.replace("@", wording))
        versions.append((key, key, id, *state, title, title, subdomain.pk, demand.pk, place))
        texts.append((key, f"{id.lower()} src-{key} {title} {wording} which is right?"))
    names = "id item structured_id status frozen data title sort_title subdomain demand place"
    same = {"number": 1, "edition": 1, "format": response.name, "max_score": 1}
    insert(m.ItemVersion, names, versions, bank=bank, saved_at=timezone.now(), **same)
    insert(m.IssuedId, "version text", (row[1:3] for row in versions), bank=bank)
    saves = ((key, _rng.choice(authors).pk) for key in keys)
    insert(m.DraftSave, "version user", saves, revision=1, imported=False, snapshot={})
    insert(m.SearchEntry, "item text", texts)
    return [row[0] for row in versions if row[3] == "approved"]


def _attributes(bank: Bank, keys: range) -> None:
    for name, every in (("common", 5), ("rare", 200)):
        tag = bank.tags.get_or_create(name=name)[0]
        insert(m.Item.tags.through, "item", ((k,) for k in keys if k % every == 0), tag=tag)
    year = bank.custom_fields.get_or_create(name="Year", kind=m.FieldKind.NUMBER)[0]
    values = ((key, str(key % 13), str(key % 13), key % 13) for key in keys)
    insert(m.FieldValue, "item text folded number", values, field=year)
