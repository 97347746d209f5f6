"""Items, parameters and batches for tests, made through the product's own operations."""

from datetime import date

import numpy as np
import polars as pl

from itembank.accounts.actors import OPERATOR
from itembank.items.content import Content
from itembank.items.formats import SingleChoice
from itembank.items.versions import Draft, NewItem, create_items
from itembank.parameters.history import adopt
from itembank.parameters.models import ParameterRecord
from itembank.responses.batches import (
    PreparedBatch,
    fingerprint_of,
    hash_persons,
    store_batch,
    stored_form,
)
from itembank.reviews.approval import approve

CHOICE = SingleChoice(options=("3", "4", "5", "6"), key=1)


def draft(domain, response=CHOICE, *, title="A sum", question="<p>What is 2 + 2?</p>", **content):
    content = Content(question=question, response=response, **content)
    return Draft(title, domain.subdomain("1"), domain.demand("1"), content)


def make_items(domain, count=1, response=CHOICE, *, approved=True, actor=OPERATOR, **fields):
    new = [NewItem(draft(domain, response), **fields)] * count
    versions = create_items(actor, domain.bank, new)
    if approved:
        approve(OPERATOR, domain.bank, [(version, 1) for version in versions])
    return versions


def give_parameters(versions, b=0.0, model="rasch", **values):
    records = [
        ParameterRecord(version=version, model=model, b=float(value), origin="test", **values)
        for version, value in zip(versions, np.broadcast_to(b, len(versions)), strict=True)
    ]
    adopt(OPERATOR, versions[0].item.bank, records)
    return records


def make_batch(versions, columns, name="batch", day=date(2026, 3, 1), **options):
    """`columns` has `person` and `version`; `state` defaults to answered."""
    bank = versions[0].item.bank
    frame = pl.DataFrame(columns).with_columns(pl.col("person").cast(pl.String))
    if "state" not in frame.columns:
        frame = frame.with_columns(state=pl.lit("answered"))
    names = frame["person"].unique()
    hashed = pl.col("person").replace_strict(names, hash_persons(bank, names))
    frame = stored_form(frame.with_columns(hashed))
    by_key = {version.pk: version for version in versions}
    prepared = PreparedBatch(frame, by_key, day, fingerprint_of(frame), len(names))
    return store_batch(OPERATOR, bank, prepared, name, **options)[0]


def simulate_batch(versions, b, persons=400, *, mean=0.0, sd=1.0, seed=1, **options):
    """Rasch scores of everyone on every item."""
    rng = np.random.default_rng(seed)
    theta = rng.normal(mean, sd, (persons, 1))
    right = rng.logistic(size=(persons, len(versions))) < theta - np.asarray(b)
    columns = {
        "person": np.repeat(np.arange(persons), len(versions)),
        "version": np.tile([version.pk for version in versions], persons),
        "score": right.ravel().astype(np.int8),
    }
    return make_batch(versions, columns, **options)
