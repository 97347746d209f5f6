"""What the preview of a response import asks."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from itembank.imports.models import PendingImport
from itembank.imports.orders import unused_name
from itembank.pages.fields import DayField
from itembank.pages.imports.questions import (
    MAX_COLUMNS,
    Effect,
    Options,
    Questions,
    choice,
    mapping,
    setting,
)

MAX_OPEN_ITEMS = 200


class BatchForm(forms.Form):
    """What can be said without reading the file again."""

    use_required_attribute = False

    name = forms.CharField(label=gettext_lazy("Name of the batch"), max_length=200, required=False)
    date = DayField(
        label=gettext_lazy("Day of the test"),
        required=False,
        help_text=gettext_lazy("The drift watch goes by it. If you leave it empty, it is today."),
    )
    timed_paper = forms.BooleanField(
        label=gettext_lazy("This was a paper test with a time limit"),
        required=False,
        help_text=gettext_lazy("Omissions at the end then count as not reached, not as wrong."),
    )

    def __init__(self, pending: PendingImport, data: QueryDict | None) -> None:
        proposed = {"name": unused_name(pending.bank, pending.files[0])}
        super().__init__(data, initial=proposed | pending.batch)
        self._pending = pending
        if any(column["role"] == "date" for column in pending.preview.get("columns", ())):
            self.fields["date"].help_text = _("Only for rows that bring no date.")
        if not pending.preview.get("has_omissions"):
            del self.fields["timed_paper"]

    def clean_name(self) -> str:
        name, batches = self.cleaned_data["name"], self._pending.bank.batches
        if not self._pending.preview.get("same_as") and batches.filter(name=name).exists():
            raise forms.ValidationError(_("Another batch has this name already."))
        return name

    def clean_date(self) -> str | None:
        day = self.cleaned_data["date"]
        return day and day.isoformat()


class ResponseQuestions(Questions):
    def __init__(self, pending: PendingImport, data: QueryDict | None) -> None:
        super().__init__(pending, data)
        self.is_wide = self.preview.get("layout") not in ("long", "irw")
        self._ask_general()
        self.codes = self._codes() if "columns" in self.preview else []
        names = self.preview.get("open_items", [])[:MAX_OPEN_ITEMS]
        self.open_items = [self._open_item(*numbered) for numbered in enumerate(names)]
        self.columns: list[dict[str, Any]] = []
        self.item_columns: list[dict[str, Any]] = []  # plainly items, so they need no second look
        for index, column in enumerate(self.preview.get("columns", ())):
            is_plain = column["item"] and column["header"] not in self.options.get("columns", {})
            if len(group := self.item_columns if is_plain else self.columns) < MAX_COLUMNS:
                group.append(self._column(index, column))

    def _ask_general(self) -> None:
        if self.is_open("values"):
            values = [("scores", _("Points earned")), ("options", _("Answers: 1 is A, 2 is B"))]
            field = choice(_("What do the digits mean?"), values, self.options.get("values"))
            if {"score", "answer"} <= {
                column["role"] for column in self.preview.get("columns", ())
            }:
                field.help_text = _("With “Points earned”, the answers beside them are left out.")
            self.ask("values", field)
        if self.is_open("lowest-score", "lowest_score"):
            label = _("Scores count from 1, so that 1 means no points")
            tick = forms.BooleanField(label=label, initial="lowest_score" in self.options)
            self.ask("lowest_score", tick, setting("lowest_score", int))
        if self.is_open("day-first", "day_first"):
            days = [("True", _("1 February")), ("False", _("2 January"))]
            field = choice(_("Which day is 01/02?"), days, str(self.options.get("day_first", "")))
            self.ask("day_first", field, setting("day_first", "True".__eq__))
        names = list(self.pending.bank.releases.values_list("name", flat=True))
        if names and self.is_open("release"):
            label = _("From which release was the test given?")
            self.ask(
                "release",
                choice(label, zip(names, names, strict=True), self.options.get("release")),
            )

    def _codes(self) -> list[forms.BoundField]:
        meanings = [
            ("omitted", _("Omitted (no points)")),
            ("not_reached", _("Not reached")),
            ("not_presented", _("Not presented")),
        ]
        said, counts = self.options.get("missing_codes", {}), self.preview.get("unrecognised", {})
        codes = []
        for index, text in enumerate(sorted({"", *said, *counts})):
            label = _("“{code}” means").format(code=text) if text else _("An empty cell means")
            choices, blank = (meanings, None) if text else (meanings[:2], meanings[2][1])
            field = choice(label, choices, said.get(text), blank)
            if text in counts:
                field.help_text = _("Cells that hold it: {count:,}").format(count=counts[text])
            codes.append(self.add(f"code-{index}", field, mapping("missing_codes", text)))
        return codes

    def _open_item(self, index: int, name: str) -> dict[str, Any]:
        said = self.options.get("columns", {}).get(name, "")
        label = _("Item that “{name}” stands for").format(name=name)
        item = forms.CharField(
            label=label, initial="" if said == "ignore" else said, max_length=200
        )
        leave = forms.BooleanField(label=_("Leave out"), initial=said == "ignore")
        return {
            "name": name,
            "item": self.add(f"name-{index}", item, mapping("columns", name)),
            "leave": self.add(f"leave-{index}", leave, _leaving(name)),
        }

    def _column(self, index: int, column: dict[str, Any]) -> dict[str, Any]:
        header, role, roles = column["header"], column["role"], _roles()
        unfit = {"position", "seconds"} if self.is_wide else {"answers"}
        unfit |= {"private", "unknown", "response"}
        choices = [pair for pair in roles.items() if pair[0] == role or pair[0] not in unfit]
        field = choice(_("Read “{header}” as").format(header=header), choices, role, "")
        shown = column | {"field": self.add(f"column-{index}", field, _role(header))}
        if self.is_wide and role != "person":
            said = self.options.get("columns", {}).get(header, "")
            label = _("Item that “{name}” stands for").format(name=header)
            known = column["item"] or ("" if said in roles else said)
            item = forms.CharField(label=label, initial=known, max_length=200)
            shown["item_field"] = self.add(f"item-{index}", item, _item(header))
        return shown


def _role(header: str) -> Effect:
    """Which item a column answers is for its header or the field beside it to say."""
    effect = mapping("columns", header)
    return lambda options, role: effect(options, "" if role == "answers" else role)


def _item(header: str) -> Effect:
    def effect(options: Options, name: str) -> None:
        if name or options.get("columns", {}).get(header) not in _roles():
            mapping("columns", header)(options, name)

    return effect


def _leaving(name: str) -> Effect:
    def effect(options: Options, ticked: bool) -> None:
        if ticked or options["columns"].get(name) == "ignore":
            mapping("columns", name)(options, "ignore" if ticked else "")

    return effect


def _roles() -> dict[str, str]:
    return {
        "unknown": _("Choose…"),
        "answers": _("Answers to one item"),
        "person": _("Person"),
        "item": _("Which item"),
        "score": _("Points earned"),
        "answer": _("Answer given"),
        "response": _("Points or answer"),
        "position": _("Position in the test"),
        "seconds": _("Seconds taken"),
        "date": _("Date"),
        "attempt": _("Attempt"),
        "covariate": _("Group, such as class or gender"),
        "private": _("Personal, not stored"),
        "ignore": _("Not imported"),
    }
