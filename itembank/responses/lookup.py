"""Choosing batches, and the keys that score them now. Nothing here opens a file."""

from collections.abc import Sequence
from itertools import takewhile

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from itembank.banks.models import Bank, Domain
from itembank.checksums import checksum
from itembank.errors import NotFound, Refusal, some
from itembank.items.models import ItemVersion
from itembank.responses.models import Batch, BatchItem


def find_batch(bank: Bank, name: str) -> Batch:
    if batch := bank.batches.filter(name=name).first():
        return batch
    raise NotFound(
        _("The bank has no batch “{name}”. It has: {known}.").format(
            name=name, known=some(list(bank.batches.values_list("name", flat=True))) or "–"
        )
    )


def batches_in(domain: Domain) -> QuerySet[Batch]:
    answered = BatchItem.objects.filter(batch=OuterRef("pk"), version__item__domain=domain)
    return Batch.objects.filter(Exists(answered), bank=domain.bank_id)


def undated_opening(batches: Sequence[Batch]) -> list[Batch]:
    """Of a domain's batches, the first to arrive, if they bear just the day of their import.

    Those are mostly old pilot data, so answers that follow them are later whatever their dates.
    """
    in_order = sorted(batches, key=lambda batch: batch.pk)
    day = timezone.localdate(in_order[0].created_at) if in_order else None
    return list(takewhile(lambda batch: batch.first_date == batch.last_date == day, in_order))


def choose_batches(domain: Domain, names: Sequence[str] = ()) -> list[Batch]:
    """The named batches, or else all that hold answers in the domain."""
    available = list(batches_in(domain))
    for name in names:
        if find_batch(domain.bank, name) not in available:
            raise Refusal(
                _("The batch “{name}” holds no answers in {domain}.").format(
                    name=name, domain=domain
                )
            )
    if not available:
        raise Refusal(
            _("There are no responses in {domain} yet. Import some first.").format(domain=domain)
        )
    return [batch for batch in available if not names or batch.name in names]


def scoring_versions(
    batches: Sequence[Batch], domain: Domain | None = None
) -> dict[int, ItemVersion]:
    """For the ID of each answered version, its last key correction or else itself."""
    keys = _scoring_keys(batches, domain)
    versions = ItemVersion.objects.filter(pk__among=keys.values()).select_related("item")
    by_key = {version.pk: version for version in versions}
    return {pk: by_key[key] for pk, key in keys.items()}


def _scoring_keys(batches: Sequence[Batch], domain: Domain | None) -> dict[int, int]:
    answered = BatchItem.objects.filter(batch__in=batches)
    if domain:
        answered = answered.filter(version__item__domain=domain)
    pks = set(answered.values_list("version", flat=True))
    related = ItemVersion.objects.filter(item__in=answered.values("version__item"))
    rows = list(related.order_by("item", "number").values_list("pk", "item", "edition"))
    last = {(item, edition): pk for pk, item, edition in rows}
    return {pk: last[item, edition] for pk, item, edition in rows if pk in pks}


def inputs_hash(batches: Sequence[Batch], domain: Domain | None = None) -> str:
    """Changes when the batches would be scored differently, which makes a result stale."""
    keys = sorted(_scoring_keys(batches, domain).items())
    seconds = batches[0].bank.rules.omission_seconds
    return checksum([sorted(batch.checksum for batch in batches), keys, seconds])
