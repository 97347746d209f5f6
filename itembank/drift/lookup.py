"""The state of the watch, without any computing."""

from django.db.models import Count, Exists, F, Max, OuterRef, QuerySet
from django.utils.translation import gettext as _

from itembank.banks.models import Bank, Domain
from itembank.banks.permissions import Can
from itembank.checksums import checksum
from itembank.drift.models import Action, Decision, DriftStatus, Verdict, Watch
from itembank.items.lookup import find_version
from itembank.items.models import ItemVersion, Status
from itembank.jobs.queue import Order
from itembank.parameters.models import Adoption, ScaleState
from itembank.responses.lookup import batches_in
from itembank.reviews.tasks import ALARM, pending_tasks


def check_order(domain: Domain) -> Order:
    title = _("Check {domain} for drift").format(domain=domain)
    return Order("check_drift", title, Can.MAINTAIN, {"domain": domain.code})


def watched_domains(bank: Bank) -> QuerySet[Domain]:
    return bank.domains.filter(scale__isnull=False)


def key_corrections(domain: Domain) -> QuerySet[ItemVersion]:
    return ItemVersion.objects.filter(item__domain=domain).exclude(edition=F("number"))


def position_effects_in(domain: Domain) -> list[list[float]]:
    state = ScaleState.objects.filter(scale__domain=domain).order_by("pk").last()
    return state.position_effects if state else []


def inputs_of(domain: Domain) -> str:
    """Changes whenever a check could come out differently."""
    grown = (
        batches_in(domain),
        key_corrections(domain),
        Adoption.objects.filter(version__item__domain=domain),
        Decision.objects.filter(version__item__domain=domain),
    )
    rules = Bank.objects.get(pk=domain.bank_id).rules
    newest = [rows.aggregate(pk=Max("pk"))["pk"] for rows in grown]
    return checksum(
        [newest, rules.drift_size, rules.omission_seconds, *position_effects_in(domain)]
    )


def is_up_to_date(domain: Domain) -> bool:
    return Watch.objects.filter(domain=domain, inputs=inputs_of(domain)).exists()


def verdicts_in(domain: Domain) -> QuerySet[Verdict]:
    """Of the items in use, most pressing first, each with `alarm` set if one is open."""
    alarms = pending_tasks(domain.bank).filter(kind=ALARM, version=OuterRef("version"))
    return (
        Verdict.objects.filter(watch__domain=domain)
        .exclude(version__status=Status.RETIRED)
        .annotate(alarm=Exists(alarms))
        .select_related("version__item")
        .defer("timeline", "version__data")
        .order_by("-alarm", "rank")
    )


def status_counts(domain: Domain) -> dict[str, int]:
    counts = verdicts_in(domain).order_by().values_list("status").annotate(Count("pk"))
    return dict.fromkeys(DriftStatus.values, 0) | dict(counts)


def awaiting_adoption(bank: Bank) -> set[int]:
    """The IDs of the versions whose recalibration was decided on, but not adopted yet."""
    later = {"version": OuterRef("version"), "at__gt": OuterRef("at")}
    decisions = Decision.objects.filter(
        ~Exists(Adoption.objects.filter(**later)),
        ~Exists(Decision.objects.filter(**later)),
        action=Action.RECALIBRATE,
        version__bank=bank,
    )
    return set(decisions.values_list("version", flat=True))


def find_watched(bank: Bank, name: str) -> ItemVersion:
    """A source ID names the version that needs a person most, not a draft that follows it."""
    version = find_version(bank, name)
    if name != version.item.source_id:
        return version
    verdict = verdicts_in(version.item.domain).filter(version__item=version.item).first()
    return find_version(bank, str(verdict.version)) if verdict else version
