import io

import polars as pl
import pytest

from itembank.accounts.actors import OPERATOR
from itembank.errors import Refusal
from itembank.imports.options import ResponseOptions
from itembank.imports.responses import ResponseFile
from itembank.items.versions import NewItem, create_items
from itembank.responses.batches import store_batch, stored_form
from itembank.reviews.approval import approve
from tests.builders import draft


def add_items(domain, responses, **content):
    """Approved items by source ID. A number stands for an item with only that many points."""
    new = [
        NewItem(
            draft(domain, None, points=response)
            if isinstance(response, int)
            else draft(domain, response, **content),
            source_id=name,
        )
        for name, response in responses.items()
    ]
    versions = create_items(OPERATOR, domain.bank, new)
    approve(OPERATOR, domain.bank, [(version, 1) for version in versions])
    return dict(zip(responses, versions, strict=True))


def read(bank, data, **options):
    data = data.encode() if isinstance(data, str) else data
    return ResponseFile(bank, "file.csv", data, ResponseOptions(**options)).read()


def frame_of(result):
    return stored_form(pl.read_parquet(io.BytesIO(result.prepared.data)))


def stored(bank, data, *columns, **options):
    """The given columns of the answers as they would be stored."""
    frame = frame_of(read(bank, data, **options)).select(columns)
    return frame.rows() if len(columns) > 1 else frame.to_series().to_list()


def store(bank, data, name="batch", **options):
    return store_batch(OPERATOR, bank, read(bank, data, **options).prepared, name)


def refusal(bank, data, **options):
    with pytest.raises(Refusal) as caught:
        read(bank, data, **options)
    return caught.value


def places(error):
    return [(p["row"], p["column"], p["kind"]) for p in error.details["problems"]]
