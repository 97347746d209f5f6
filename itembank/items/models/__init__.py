from itembank import rows  # noqa: F401  (registers the lookup `among`)
from itembank.items.models.fields import CustomField, FieldKind, FieldValue
from itembank.items.models.finding import SavedView, SearchEntry, WordingMark
from itembank.items.models.items import Band, Item, Tag, domain_places
from itembank.items.models.rights import EvidenceFile, Media, Rights
from itembank.items.models.stimuli import Stimulus, StimulusVersion
from itembank.items.models.versions import (
    UNAPPROVED,
    DraftSave,
    FormatName,
    IssuedId,
    ItemVersion,
    MediaUse,
    Status,
    VersionQuerySet,
)
from itembank.items.models.writing import ItemTemplate, WorkingCopy

__all__ = [
    "UNAPPROVED",
    "Band",
    "CustomField",
    "DraftSave",
    "EvidenceFile",
    "FieldKind",
    "FieldValue",
    "FormatName",
    "IssuedId",
    "Item",
    "ItemTemplate",
    "ItemVersion",
    "Media",
    "MediaUse",
    "Rights",
    "SavedView",
    "SearchEntry",
    "Status",
    "Stimulus",
    "StimulusVersion",
    "Tag",
    "VersionQuerySet",
    "WordingMark",
    "WorkingCopy",
    "domain_places",
]
