"""The filters on a bank's item list, shared by its page, the API and the command."""

from collections.abc import Iterable, Mapping
from datetime import date
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, urlencode

import django_filters as filters
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from itembank.accounts.actors import Actor
from itembank.analyses.flags import FLAGS, TASK_FLAGS
from itembank.banks.models import Bank
from itembank.drift.models import DriftStatus, Verdict
from itembank.errors import Refusal
from itembank.items import rights, search
from itembank.items.listing import FEW, Listing, Window
from itembank.items.models import (
    Band,
    CustomField,
    DraftSave,
    FormatName,
    Item,
    ItemVersion,
    Status,
    VersionQuerySet,
)
from itembank.items.rights.usability import items_maybe_ending, items_maybe_unclear
from itembank.items.saved_views import view_named
from itembank.items.searchable import searchable
from itembank.loop import sorting
from itembank.loop.filter_choices import NameFilter, filters_for, options_in
from itembank.loop.stages import Stage, at_stage
from itembank.parameters.history import CALIBRATED
from itembank.parameters.models import Adoption, ParameterRecord
from itembank.pools.models import ReleaseItem
from itembank.responses.models import BatchItem
from itembank.reviews.tasks import pending_tasks

NEEDS = {
    "calibration": _("Approved, not calibrated"),
    "task": _("With an open task"),
    "rights": _("Rights unclear"),
    "renewal": _("Rights expired or expiring"),
}
_USES = [(stage.value, stage.label) for stage in (Stage.PILOT, Stage.OPERATIONAL)]
_ORIGINS = [("own", _("The bank's own")), ("outside", _("From an outside source"))]
_YES_NO = [("yes", _("Yes")), ("no", _("No"))]
_SUSPECTS = {"rights": items_maybe_unclear, "renewal": items_maybe_ending}
_RANGES = {"min": "gte", "max": "lte"}
Versions = VersionQuerySet


class ItemFilter(filters.FilterSet):
    """Chooses among the latest version of each item. All filters given must hold."""

    search = filters.CharFilter(label=_("Search"), method="by_words", max_length=500)
    domain = NameFilter(label=_("Domain"), method="by_domain")
    status = NameFilter(label=_("Status"), choices=Status.choices)
    tag = NameFilter(label=_("Tag"), method="by_tag")
    needs = NameFilter(label=_("Attention"), choices=list(NEEDS.items()), method="by_need")
    subdomain = NameFilter(label=_("Subdomain"), method="by_class")
    demand = NameFilter(label=_("Demand"), method="by_class")
    format = NameFilter(label=_("Format"), choices=FormatName.choices)
    band = NameFilter(
        label=_("Expected difficulty"),
        choices=[*Band.choices, ("none", _("Not rated"))],
        method="by_band",
    )
    seconds_max = filters.NumberFilter(label=_("Expected seconds up to"), method="by_time")
    author = NameFilter(label=_("Author"), method="by_author")
    use = NameFilter(label=_("Use"), choices=_USES, method="by_use")
    origin = NameFilter(label=_("Origin"), choices=_ORIGINS, method="by_origin")
    holder = NameFilter(label=_("Rights holder"), method="by_holder")
    enemies = NameFilter(label=_("Has enemies"), choices=_YES_NO, method="by_enemies")
    calibrated = NameFilter(label=_("Calibrated"), choices=_YES_NO, method="by_calibration")
    b_min = filters.NumberFilter(label=_("Difficulty b from"), method="by_parameter")
    b_max = filters.NumberFilter(label=_("Difficulty b up to"), method="by_parameter")
    a_min = filters.NumberFilter(label=_("Slope a from"), method="by_parameter")
    a_max = filters.NumberFilter(label=_("Slope a up to"), method="by_parameter")
    n_min = filters.NumberFilter(label=_("Answers N from"), method="by_parameter")
    n_max = filters.NumberFilter(label=_("Answers N up to"), method="by_parameter")
    flag = NameFilter(
        label=_("Open flag"), choices=[(k, FLAGS[k].label) for k in TASK_FLAGS], method="by_flag"
    )
    drift = NameFilter(label=_("Drift"), choices=DriftStatus.choices, method="by_drift")
    sort = filters.ChoiceFilter(
        label=_("Order"), choices=list(sorting.ORDERS.items()), empty_label=None, method="keep"
    )

    def __init__(self, bank: Bank, data: Mapping[str, Any]) -> None:
        given = {name: str(value) for name, value in data.items() if value not in (None, "")}
        super().__init__(given, ItemVersion.objects.filter(is_latest=True))
        self.bank, self.listing = bank, Listing(bank)
        self.domains = list(bank.domains.prefetch_related("subdomains", "demands"))
        for name, options in options_in(bank, self.domains, given.get("domain", "")).items():
            self.filters[name].extra |= options
        for field in bank.custom_fields.all():
            for name, lookup, each in filters_for(field):
                each.field_name, each.method = name, partial(self.by_field, field, lookup)
                self.filters[name] = each

    @classmethod
    def of_view(cls, actor: Actor, bank: Bank, data: Mapping[str, Any]) -> "ItemFilter":
        """`view` names a saved view, to which the other filters are added."""
        given = {name: value for name, value in data.items() if value not in (None, "")}
        saved = view_named(actor, bank, given.pop("view")).query if "view" in given else ""
        return cls(bank, dict(parse_qsl(saved)) | given)

    @property
    def query(self) -> str:
        """The same for the same list."""
        given = [(name, self.data[name]) for name in self.filters if name in self.data]
        return urlencode([pair for pair in given if pair != ("sort", "id")])

    @property
    def faults(self) -> list[str]:
        """A filter that is not understood must not silently widen the list."""
        unknown = self.data.keys() - self.filters.keys() - {"page"}
        return [
            *(f"{name}: {errors[0]}" for name, errors in self.form.errors.items()),
            *(gettext("There is no filter “{name}”.").format(name=n[:80]) for n in sorted(unknown)),
        ]

    def valid_query(self) -> str:
        if faults := self.faults:
            raise Refusal(" ".join(faults))
        return self.query

    def checked(self) -> Versions:
        """The whole list, in its order."""
        return sorting.in_order(self._matching().in_order(), self._order)

    def keys(self) -> QuerySet[ItemVersion, int]:
        return self.checked().values_list("pk", flat=True)

    def window(self, number: int) -> Window:
        keys = partial(sorting.first_keys, self._matching(), self._order)
        return self.listing.window(number, keys)

    @property
    def _order(self) -> str:
        return self.form.cleaned_data["sort"] or "id"

    def _matching(self) -> Versions:
        self.valid_query()
        return self.listing.in_bank(self.qs)

    def keep(self, versions: Versions, _name: str, _value: str) -> Versions:
        return versions

    def by_words(self, versions: Versions, _name: str, text: str) -> Versions:
        words = search.words_in(text)
        if long := [word for word in words if len(word) >= search.SHORTEST_INDEXED]:
            indexed = search.first_holding(long, FEW + 1)
            versions = self.listing.among(versions, search.holding(long), candidates=indexed)
        if short := [word for word in words if word not in long]:
            if long and self.listing.is_short:
                return versions.filter(Exists(search.holding(short).filter(item=OuterRef("item"))))
            versions = self.listing.among(versions, search.holding(short))
        return versions

    def by_domain(self, versions: Versions, _name: str, code: str) -> Versions:
        [domain] = (domain for domain in self.domains if domain.code == code)
        return versions.filter(subdomain__in=list(domain.subdomains.all()))

    def by_class(self, versions: Versions, name: str, text: str) -> Versions:
        classes = (each for domain in self.domains for each in getattr(domain, f"{name}s").all())
        return versions.filter(**{f"{name}__in": [each for each in classes if each.name == text]})

    def by_tag(self, versions: Versions, _name: str, name: str) -> Versions:
        tagged = Item.tags.through.objects.filter(tag__bank=self.bank, tag__name=name)
        return self.listing.among(versions, tagged)

    def by_band(self, versions: Versions, _name: str, band: str) -> Versions:
        return self._of_items(versions, Q(band=None if band == "none" else band))

    def by_time(self, versions: Versions, _name: str, seconds: float) -> Versions:
        return self._of_items(versions, Q(expected_seconds__lte=float(seconds)))

    def by_origin(self, versions: Versions, _name: str, origin: str) -> Versions:
        return self._of_items(versions, Q(source="") if origin == "own" else Q(source__gt=""))

    def by_holder(self, versions: Versions, _name: str, holder: str) -> Versions:
        held = Item.objects.filter(rights__in=self.bank.rights.filter(holder=holder))
        return self.listing.among(versions, held, "pk")

    def _of_items(self, versions: Versions, condition: Q) -> Versions:
        return self.listing.among(versions, self.bank.items.filter(condition), "pk")

    def by_author(self, versions: Versions, _name: str, username: str) -> Versions:
        """Whoever saved any version of the item."""
        saves = DraftSave.objects.filter(user__username=username)
        written = ItemVersion.objects.filter(Exists(saves.filter(version=OuterRef("pk"))))
        first = ItemVersion.objects.filter(pk__in=saves.values("version").distinct()[: FEW + 1])
        return self.listing.among(versions, written, candidates=first)

    def by_use(self, versions: Versions, _name: str, stage: str) -> Versions:
        uses = ReleaseItem.objects if stage == Stage.OPERATIONAL else BatchItem.objects
        return at_stage(self.listing.among(versions, uses.all(), "version__item"), stage)

    def by_enemies(self, versions: Versions, _name: str, answer: str) -> Versions:
        pairs = Item.enemies.through.objects.all()
        if answer == "no":
            return versions.filter(~Exists(pairs.filter(from_item=OuterRef("item"))))
        return self.listing.among(versions, pairs, "from_item")

    def by_calibration(self, versions: Versions, _name: str, answer: str) -> Versions:
        if answer == "no":
            return versions.filter(~CALIBRATED)
        return self.listing.among(
            versions, Adoption.objects.filter(is_current=True), "version", "pk"
        )

    def by_parameter(self, versions: Versions, name: str, _bound: float) -> Versions:
        """Both ends at once, which together may leave few."""
        parameter, given = name.partition("_")[0], self.form.cleaned_data
        bounds = {
            f"{parameter}__{lookup}": float(given[f"{parameter}_{end}"])
            for end, lookup in _RANGES.items()
            if given[f"{parameter}_{end}"] is not None
        }
        if name.endswith("max") and len(bounds) > 1:
            return versions
        current = Exists(Adoption.objects.filter(record=OuterRef("pk"), is_current=True))
        records = ParameterRecord.objects.filter(current, **bounds)
        return self.listing.among(versions, records, "version", "pk")

    def by_flag(self, versions: Versions, _name: str, kind: str) -> Versions:
        tasks = pending_tasks(self.bank).filter(kind=kind)
        return self.listing.among(versions, tasks, "version__item")

    def by_drift(self, versions: Versions, _name: str, status: str) -> Versions:
        return self.listing.among(versions, Verdict.objects.filter(status=status), "version", "pk")

    def by_need(self, versions: Versions, _name: str, need: str) -> Versions:
        if need == "task":
            return self.listing.among(versions, pending_tasks(self.bank), "version__item")
        if suspects := _SUSPECTS.get(need):
            versions = self.listing.only(versions, suspects(self.bank))
        return in_need(self.bank, versions, need)

    def by_field(
        self, field: CustomField, lookup: str, versions: Versions, _name: str, value: Any
    ) -> Versions:
        if isinstance(value, str):
            value = searchable(value)
        else:
            value = value.toordinal() if isinstance(value, date) else float(value)
        return self.listing.among(versions, field.entries.filter(**{lookup: value}))


def filters_in(query: str) -> dict[str, str]:
    """From a text such as "domain=M&tag=old"."""
    return one_value_each(parse_qsl(query, keep_blank_values=True) or [(query, "")])


def one_value_each(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """A filter without a value, or a second value in place of the first, would widen the list."""
    given: dict[str, str] = {}
    for name, value in pairs:
        if not value.strip():
            raise Refusal(gettext("The filter “{name}” has no value.").format(name=name[:80]))
        if given.setdefault(name, value) != value:
            message = gettext("The filter “{name}” is given twice. It takes one value.")
            raise Refusal(message.format(name=name[:80]))
    return given


def in_need(bank: Bank, versions: VersionQuerySet, need: str) -> VersionQuerySet:
    """`need` is a key of NEEDS."""
    in_use = versions.exclude(status=Status.RETIRED)
    match need:
        case "calibration":
            return versions.filter(~CALIBRATED, status=Status.APPROVED)
        case "task":
            return versions.filter(
                Exists(pending_tasks(bank).filter(version__item=OuterRef("item")))
            )
        case "rights":
            return rights.with_unclear_rights(in_use)
        case _:
            return rights.with_ending_rights(in_use, bank)
