"""What an import is going to do to one item."""

from dataclasses import dataclass, field

from itembank.imports.facts import Parameters, Provenance
from itembank.imports.parsed import ParsedItem
from itembank.items.attributes import Attributes
from itembank.items.models import ItemVersion
from itembank.items.versions import Draft


@dataclass(slots=True)
class Change:
    """What is empty stays as it is."""

    item: ParsedItem
    digest: str
    id: str  # the structured ID of the version that results
    version: ItemVersion | None = None  # None for a new item, until it is created
    draft: Draft | None = None
    unsaved: ItemVersion | None = None  # a new item's first version, once it is built
    # For a new item: its number, position and version. Else the version that its ID prescribes.
    numbers: tuple[int, int, int] | None = None
    version_number: int | None = None
    source_id: str = ""
    status: str = ""
    parameters: Parameters | None = None
    provenance: Provenance | None = None
    origin: dict[str, str] = field(default_factory=dict)
    attributes: Attributes | None = None
    # Items of the bank by key, and items of this import.
    enemies: list["int | Change"] = field(default_factory=list)
    details: list[str] = field(default_factory=list)  # digests that the item has not seen yet
    is_known_form: bool = False
    is_overtaken: bool = False  # the bank has moved on since this form was imported

    @property
    def outcome(self) -> str:
        if self.numbers:
            return "created"
        effects = (self.draft, self.source_id, self.status, self.parameters, self.provenance)
        described = self.origin or self.enemies or self.attributes
        return "updated" if any(effects) or described else "unchanged"

    @property
    def max_score(self) -> int:
        if self.draft:
            return self.draft.content.max_score
        return self.version.max_score if self.version else 1

    @property
    def starts_version(self) -> bool:
        """Whether the draft follows the item's latest version rather than replaces it."""
        return bool(self.draft and self.version and (self.version.frozen or self.version_number))

    @property
    def holder(self) -> Draft | ItemVersion:
        """What has the title and content that result."""
        holder = self.draft or self.version
        assert holder
        return holder
