"""What the preview of an item import asks."""

from collections.abc import Callable, Iterable
from functools import cached_property
from string import ascii_uppercase as LETTERS
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from itembank.imports.models import PendingImport, PreviewEntry
from itembank.imports.parsed import Place
from itembank.pages.imports.questions import (
    MAX_COLUMNS,
    Effect,
    Options,
    Questions,
    choice,
    setting,
)

_CLASS = ("domain", "subdomain", "demand")
Spot = dict[str, Any]


class ItemQuestions(Questions):
    def __init__(
        self, pending: PendingImport, data: QueryDict | None, entries: Iterable[PreviewEntry]
    ) -> None:
        super().__init__(pending, data)
        self._ask_general()
        self.tables = [self._table(*numbered) for numbered in enumerate(self.preview["tables"])]
        self.entries = [self._shown(row.entry) for row in entries]

    def _shown(self, entry: dict[str, Any]) -> dict[str, Any]:
        place = Place(**entry["spot"], is_question=entry.get("is_question", False))
        return entry | {"place": str(place), "fields": self._fields(entry)}

    def _ask_general(self) -> None:
        if self.preview.get("to_classify") or "domain" in self.options:
            label = _("Where do items belong that the file does not classify?")
            help_text = _(
                "Until you say, they count as problems. Single items can be classified below."
            )
            field = choice(label, self._classes, _spelt(self.options), help_text=help_text)
            self.ask("class", field, _classify_all)
        if self.is_open("scaling"):
            label = _("Which scaling constant D do the parameters use?")
            values = [("1", _("1 (logistic)")), *((d, d) for d in ("1.7", "1.702"))]
            help_text = _(
                "The report of their calibration says so. A guess would bend every curve."
            )
            given = f"{self.options['scaling']:g}" if "scaling" in self.options else ""
            field = choice(label, values, given, help_text=help_text)
            self.ask("scaling", field, setting("scaling", float))
        if self.is_open("placeholders"):
            label = _("Import items whose pictures or sound are missing, with a placeholder")
            given_placeholders = "placeholders" in self.options
            self.ask("placeholders", forms.BooleanField(label=label, initial=given_placeholders))
        everywhere = {} in self.options.get("overwrite", ())
        if everywhere or "overwrite" in self.preview.get("flags", ()):
            label = _("In every conflict, make the file's item the new draft")
            field_all = forms.BooleanField(label=label, initial=everywhere)
            self.ask("overwrite", field_all, _ticking("overwrite", {}))

    def _table(self, number: int, table: dict[str, Any]) -> dict[str, Any]:
        names = _column_names(any(column["role"] == "model" for column in table["columns"]))
        columns = []
        for index, column in enumerate(table["columns"][:MAX_COLUMNS]):
            header, role = column["header"], column["role"]
            choices = names | ({role: role} if role and role not in names else {})
            label = _("Read “{header}” as").format(header=header)
            field = choice(label, choices.items(), role, _("Not imported"))
            columns.append(
                column | {"field": self.add(f"column-{number}-{index}", field, _column(header))}
            )
        return table | {"columns": columns, "unread": sum(not c["role"] for c in table["columns"])}

    def _fields(self, entry: dict[str, Any]) -> list[forms.BoundField]:
        spot, found = entry["spot"], {}
        if "key" in entry["asks"]:
            found["key"] = self._key(entry)
        if "class" in entry["asks"]:
            given = _spelt(self._given("classes", spot))
            field = choice(_("Classify as"), self._classes, given, _("Like the others"))
            found["class"] = field, _giving("classes", spot, _parts)
        ticks = {"overwrite": _("Make this the new draft"), "skip": _("Leave out")}
        for name, label in ticks.items():
            if name in entry["asks"]:
                tick = forms.BooleanField(label=label, initial=spot in self.options.get(name, ()))
                found[name] = tick, _ticking(name, spot)
        return [self.add(f"{name}-{entry['name']}", *pair) for name, pair in found.items()]

    def _key(self, entry: dict[str, Any]) -> tuple[forms.Field, Effect]:
        spot, options = entry["spot"], entry.get("options", ())
        given = self._given("keys", spot).get("key", "")
        if options and not entry["rows"]:
            # With its bracket, a letter cannot be taken for an option's text.
            ticks = forms.MultipleChoiceField(
                label=_("Right answer"),
                choices=[(f"{letter})", letter) for letter in LETTERS[: len(options)]],
                initial=given.split(", ") if given else [],
                widget=forms.CheckboxSelectMultiple,
            )
            return ticks, _giving("keys", spot, lambda letters: {"key": ", ".join(letters)})
        help_text = _("A letter for each row: A,B,A") if options else _("Several go between |")
        text = forms.CharField(
            label=_("Right answer"), initial=given, help_text=help_text, max_length=2000
        )
        return text, _giving("keys", spot, lambda key: {"key": key})

    def _given(self, name: str, spot: Spot) -> dict[str, Any]:
        return next((one for one in self.options.get(name, ()) if one["at"] == spot), {})

    @cached_property
    def _classes(self) -> list[tuple[str, list[tuple[str, str]]]]:
        return [
            (
                domain.name,
                [
                    (f"{domain.code}:{subdomain.number}:{demand.number}", f"{subdomain} · {demand}")
                    for subdomain in domain.subdomains.all()
                    for demand in domain.demands.all()
                ],
            )
            for domain in self.pending.bank.domains.prefetch_related("subdomains", "demands")
        ]


def _spelt(given: dict[str, Any]) -> str:
    return ":".join(given[part] for part in _CLASS if part in given)


def _parts(text: str) -> dict[str, str]:
    return dict(zip(_CLASS, text.split(":"), strict=True))


def _classify_all(options: Options, text: str) -> None:
    for part in _CLASS:
        options.pop(part, None)
    options |= _parts(text) if text else {}


def _column(header: str) -> Effect:
    return lambda options, name: options.setdefault("columns", {}).update({header: name})


def _ticking(name: str, spot: Spot) -> Effect:
    def effect(options: Options, ticked: bool) -> None:
        options[name] = [one for one in options.get(name, ()) if one != spot] + [spot] * ticked

    return effect


def _giving(name: str, spot: Spot, fields: Callable[[Any], dict[str, str]]) -> Effect:
    def effect(options: Options, value: Any) -> None:
        options[name] = [one for one in options.get(name, ()) if one["at"] != spot]
        if value:
            options[name].append({"at": spot, **fields(value)})

    return effect


def _column_names(beside_model: bool) -> dict[str, str]:
    names = {
        "id": _("ID in this bank"),
        "source_id": _("ID from elsewhere"),
        "slide": _("Slide number (key file)"),
        "title": _("Title"),
        "domain": _("Domain"),
        "subdomain": _("Subdomain"),
        "demand": _("Cognitive demand"),
        "format": _("Format"),
        "stimulus": _("Text before the question"),
        "shared_stimulus": _("Title of a shared stimulus"),
        "question": _("Question"),
        "instruction": _("Instruction"),
        **{f"option_{x.lower()}": _("Option {letter}").format(letter=x) for x in LETTERS[:8]},
        "options": _("All options, or their number"),
        **{f"distractor_{n}": _("Wrong answer {number}").format(number=n) for n in range(1, 6)},
        **{f"row_{n}": _("Matrix row {number}").format(number=n) for n in range(1, 7)},
        "key": _("Right answer"),
        "max_score": _("Points"),
        "partial_credit": _("Partial credit"),
        "tolerance": _("Tolerance"),
        "unit": _("Unit"),
        "case_sensitive": _("Letter case counts"),
        "band": _("Expected difficulty"),
        "expected_seconds": _("Expected seconds"),
        "tags": _("Tags"),
        "status": _("Status"),
        "source": _("Source"),
        "origin": _("Note on its origin"),
        "enemies": _("Enemies"),
        "rights_holder": _("Rights holder"),
        "rights_licence": _("Licence"),
        "rights_purposes": _("Permitted purposes"),
        "rights_until": _("Last day of use"),
        "rights_evidence": _("Evidence of rights"),
        "model": _("IRT model"),
    }
    parameters = {
        "D": _("Scaling constant D"),
        "a": _("Slope a"),
        "b": _("Difficulty b"),
        "c": _("Guessing c"),
        **{f"step{n}": _("Step {number}").format(number=n) for n in range(1, 6)},
        **{f"se_{x}": _("Standard error of {name}").format(name=x) for x in "abc"},
        "n": _("Sample size N"),
    }
    return names | parameters if beside_model else names
