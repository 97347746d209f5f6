"""What a person can say about a file that the file cannot say itself."""

import datetime
from typing import Literal

from msgspec import Struct

Meaning = Literal["omitted", "not_reached", "not_presented"]


class ResponseOptions(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    date: datetime.date | None = None  # of answers that bring none; today if None
    release: str = ""  # settles which version a source ID names
    values: Literal["scores", "options"] | None = None  # what digits mean
    missing_codes: dict[str, Meaning] = {}  # by a cell's text
    # By header: a plain column name, an item's ID, "covariate" or "ignore".
    columns: dict[str, str] = {}
    day_first: bool | None = None
    sheet: str = ""
    lowest_score: int = 0  # the code of no points, 1 where a file counts from 1
