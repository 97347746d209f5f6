"""The filters on a bank's item list, shared by its page, the API and the command."""

from typing import Any

import django_filters as filters
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext_lazy as _

from itembank.banks.models import Bank
from itembank.errors import Refusal
from itembank.items import lookup, rights
from itembank.items.models import FormatName, Status, VersionQuerySet
from itembank.parameters.history import CALIBRATED
from itembank.reviews.tasks import pending_tasks

NEEDS = {
    "calibration": _("Approved, not calibrated"),
    "task": _("With an open task"),
    "rights": _("Rights unclear"),
    "renewal": _("Rights expired or expiring"),
}


class ItemFilter(filters.FilterSet):
    """Its `qs` has the latest version of each matching item."""

    search = filters.CharFilter(label=_("Search"), method="by_words")
    domain = filters.ChoiceFilter("item__domain__code", label=_("Domain"), empty_label=_("All"))
    status = filters.ChoiceFilter(label=_("Status"), choices=Status.choices, empty_label=_("All"))
    format = filters.ChoiceFilter(
        label=_("Format"), choices=FormatName.choices, empty_label=_("All")
    )
    needs = filters.ChoiceFilter(
        label=_("Attention"), choices=list(NEEDS.items()), method="by_need", empty_label=_("All")
    )

    def __init__(self, bank: Bank, data: Any) -> None:
        super().__init__(data, lookup.latest_versions(bank))
        self.bank = bank
        self.filters["domain"].extra["choices"] = list(bank.domains.values_list("code", "name"))

    def checked(self) -> VersionQuerySet:
        """Like `qs`, which would ignore a filter that it does not understand."""
        if not self.form.is_valid():
            raise Refusal(" ".join(f"{name}: {e[0]}" for name, e in self.form.errors.items()))
        return self.qs

    def by_words(self, versions: VersionQuerySet, _name: str, text: str) -> VersionQuerySet:
        return lookup.search(versions, text)

    def by_need(self, versions: VersionQuerySet, _name: str, need: str) -> VersionQuerySet:
        return in_need(self.bank, versions, need)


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
