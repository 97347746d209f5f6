"""An item's whole life: each version with its saves, and where it was used."""

from dataclasses import dataclass, field

from itembank.items.comparison import Comparer
from itembank.items.models import DraftSave, Item, ItemVersion
from itembank.items.saves import saves_of
from itembank.items.sheets import Sheet
from itembank.parameters.history import current_records
from itembank.parameters.models import ParameterRecord
from itembank.pools.models import Release, ReleaseItem
from itembank.responses.models import BatchItem
from itembank.reviews.models import Approval


@dataclass(frozen=True)
class Step:
    save: DraftSave
    before: DraftSave  # for the first save, itself
    changed: list[str]  # the parts that differ from it


@dataclass
class Chapter:
    version: ItemVersion
    steps: list[Step] = field(default_factory=list)
    approval: Approval | None = None
    record: ParameterRecord | None = None
    releases: list[Release] = field(default_factory=list)
    batches: list[BatchItem] = field(default_factory=list)


def history_of(item: Item) -> list[Chapter]:
    """The newest version first, and within it the newest save."""
    saves = list(saves_of(item))
    sheets = [Sheet.of(save.snapshot) for save in saves]
    comparer = Comparer(item.bank, sheets)
    chapters: dict[int, Chapter] = {}
    for n, save in enumerate(saves):
        before = max(n - 1, 0)
        changed = [p.label for p in comparer.compare(sheets[before], sheets[n]) if p.changed]
        chapter = chapters.setdefault(save.version_id, Chapter(save.version))
        chapter.steps.insert(0, Step(save, saves[before], changed))
    for pk, record in current_records(item.versions.all()).items():
        chapters[pk].record = record
    for approval in Approval.objects.filter(version__in=chapters).select_related("user"):
        chapters[approval.version_id].approval = approval
    for entry in ReleaseItem.objects.filter(version__in=chapters).select_related("release"):
        chapters[entry.version_id].releases.append(entry.release)
    for answers in BatchItem.objects.filter(version__in=chapters).select_related("batch"):
        chapters[answers.version_id].batches.append(answers)
    return list(chapters.values())[::-1]
