"""What a person may choose for an item import. Light enough for a command's start-up."""

from typing import Annotated

from msgspec import Meta, Struct


class Spot(Struct, frozen=True, forbid_unknown_fields=True):
    """A place in the report. Without `file` it is in every file; `Spot()` is everywhere."""

    file: str = ""
    slide: int | None = None
    row: int | None = None


class GivenKey(Struct, frozen=True, forbid_unknown_fields=True):
    at: Spot
    key: str


class GivenClass(Struct, frozen=True, forbid_unknown_fields=True):
    """Stands in for the import's domain, subdomain and demand at one place."""

    at: Spot
    domain: str
    subdomain: str
    demand: str


class ItemOptions(Struct, frozen=True, forbid_unknown_fields=True):
    key_file: bool = False  # the last upload is the key file
    # Names or numbers, for new items that bring no classification.
    domain: str = ""
    subdomain: str = ""
    demand: str = ""
    scaling: Annotated[float, Meta(gt=0, le=10)] | None = None  # D, where a table gives none
    dry_run: bool = False
    skip_faulty: bool = False
    placeholders: bool = False  # for pictures and sound that a bank's file lacks or we cannot show
    sheet: str = ""
    columns: dict[str, str] = {}  # a table's heading → our column name, or "" to leave it out
    skip: tuple[Spot, ...] = ()
    overwrite: tuple[Spot, ...] = ()  # where a conflict is to end in a new draft
    keys: tuple[GivenKey, ...] = ()
    classes: tuple[GivenClass, ...] = ()
