"""The talk between the editor in the browser and the server, for items and shared stimuli."""

from abc import ABC, abstractmethod
from typing import Any, Literal
from urllib.parse import parse_qs

import msgspec
from django.core.exceptions import RequestDataTooBig
from django.db import transaction
from django.http import HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from itembank.errors import Refusal
from itembank.items import working_copies
from itembank.items.comparison import compare
from itembank.items.hints import Hint
from itembank.items.merging import Clash, merge
from itembank.items.models import ItemVersion, WorkingCopy
from itembank.items.pictures import MEGABYTES
from itembank.items.sheets import Sheet
from itembank.pages.base import Visit
from itembank.pages.middleware import POLICY
from itembank.pages.parts import media_prefix

# The formula field lays out its symbols with style attributes.
EDITOR_POLICY = f"{POLICY}; style-src-attr 'unsafe-inline'"
Answers = dict[str, str]


class Message(msgspec.Struct, forbid_unknown_fields=True):
    """`base` is what the sheet began as, and `copy` the working copy that it replaces."""

    action: Literal["look", "keep", "autosave", "save", "discard"]
    sheet: Sheet
    base: int | None = None
    copy: int | None = None
    answers: Answers = {}  # to the questions that saving raised
    tried: str | None = None  # the form of the candidate's view


class Ask(Exception):
    """Saving needs a decision first."""

    def __init__(self, template: str, **context: Any) -> None:
        self.template, self.context = template, context


class Desk(ABC):
    subject: str  # of the working copies

    def __init__(self, visit: Visit) -> None:
        self.visit, self.actor, self.bank = visit, visit.actor, visit.bank

    @abstractmethod
    def original(self, base: int | None) -> Sheet: ...

    @abstractmethod
    def hints(self, sheet: Sheet) -> list[Hint]: ...

    @abstractmethod
    def save(self, sheet: Sheet, base: int | None, answers: Answers) -> HttpResponse:
        """Gives the redirect to the next page, or raises Ask."""

    def autosave(self, sheet: Sheet, base: int | None) -> int | None:
        """The new base, where the sheet could be saved with no one having to decide anything."""
        return None

    def caught_up(self, sheet: Sheet, base: int | None) -> int | None:
        """The newest save if it holds just this sheet, as when a reload overtook an autosave."""
        return base

    def news(self, base: int | None) -> list[str]:
        """What others have done since `base`."""
        return []

    def copies(self) -> list[WorkingCopy]:
        return list(working_copies.own_copies(self.actor, self.bank, self.subject))

    def open(
        self,
        template: str,
        sheet: Sheet,
        base: int | None,
        copy: WorkingCopy | None,
        **context: Any,
    ) -> HttpResponse:
        if copy:
            sheet, base = working_copies.sheet_in(copy), copy.base
        start = {
            "sheet": msgspec.to_builtins(sheet),
            "base": base,
            "copy": copy.pk if copy else None,
            "media": media_prefix(self.bank),
            "megabytes": MEGABYTES,
        }
        context |= {"start": start, "sheet": sheet, "copy": copy} | self.choices(sheet)
        response = self.visit.render(template, **context)
        response["Content-Security-Policy"] = EDITOR_POLICY
        return response

    def choices(self, sheet: Sheet) -> dict[str, Any]:
        """What the page's lists offer."""
        return {}

    def reply(self) -> HttpResponse:
        """A refusal is an ordinary reply, so that the browser keeps the text and shows why."""
        try:
            message = msgspec.json.decode(self.visit.request.body, type=Message)
        except msgspec.DecodeError as error:
            return JsonResponse({"refusal": str(error)}, status=400)
        except RequestDataTooBig:
            return JsonResponse({"refusal": _("An item can hold a million characters at most.")})
        reply: dict[str, Any] = {"base": message.base, "copy": message.copy}
        try:
            self._act(message, reply)
        except Ask as ask:
            reply["question"] = self._render(ask.template, **ask.context)
        except Refusal as refusal:
            reply["refusal"] = str(refusal)
        return JsonResponse(reply)

    def _act(self, message: Message, reply: dict[str, Any]) -> None:
        sheet = message.sheet
        base = reply["base"] = self.caught_up(sheet, message.base)
        if is_changed := sheet != self.original(base):
            sheet = sheet.sanitised()
        if message.action == "discard" or not is_changed:
            self._drop_copy(reply)
        elif message.action != "look":
            kept = working_copies.keep(
                self.actor, self.bank, self.subject, base, sheet, message.copy
            )
            reply["copy"] = kept.pk
        if message.action == "save":
            with transaction.atomic():
                self.bank.lock()
                reply["next"] = self.save(sheet, base, message.answers)["Location"]
                self._drop_copy(reply)
            return
        if message.action == "autosave" and is_changed and (saved := self.autosave(sheet, base)):
            reply["base"] = saved
            self._drop_copy(reply)
        reply |= self._look(sheet, reply["base"], message.tried)

    def _drop_copy(self, reply: dict[str, Any]) -> None:
        working_copies.discard(self.actor, self.bank, self.subject, reply["copy"])
        reply["copy"] = None

    def _look(self, sheet: Sheet, base: int | None, tried: str | None) -> dict[str, str]:
        shown = ItemVersion(
            title=sheet.title, stimulus=sheet.pinned(self.bank), format=sheet.answer.format
        )
        shown.content = sheet.body
        look = {
            "preview": self._render("items/candidate.html", version=shown),
            "hints": self._render("items/editor/hints.html", hints=self.hints(sheet)),
            "news": " ".join(self.news(base)),
        }
        if tried is not None:
            try:
                response = sheet.answer.response()
            except ValueError as error:
                raise Refusal(str(error)) from error
            if response:
                score = response.score_form(parse_qs(tried))
                look["score"] = self._render(
                    "items/score.html", score=score, max_score=response.max_score
                )
        return look

    def _render(self, template: str, **context: Any) -> str:
        return render_to_string(template, context | {"bank": self.bank})

    def company(self, newer_by: str | None) -> list[str]:
        """`newer_by` names who has saved since the sheet was opened."""
        news = []
        if names := working_copies.others_at_work(self.actor, self.bank, self.subject):
            news.append(_("Also editing now: {names}.").format(names=", ".join(names)))
        if newer_by:
            news.append(_("{name} has saved in the meantime.").format(name=newer_by))
        return news and [*news, _("Saving combines your changes with theirs.")]

    def merged(self, sheet: Sheet, base: int | None, head: int, answers: Answers) -> Sheet:
        """With what was saved since. Answers hold only for the `head` that they were given on."""
        if answers.get("head") != str(head):
            answers.clear()
        answers["head"] = str(head)
        merged, clashes = merge(self.original(base), sheet, self.original(head), answers)
        if clashes:
            shown = [(clash, self._sides(clash, merged)) for clash in clashes]
            raise Ask("items/editor/clashes.html", clashes=shown, answers=answers)
        return merged

    def leave(self, page: str, subject: Any, saying: str, answers: Answers) -> HttpResponse:
        if "both" in answers.values():
            page, saying = f"edit-{page}", _("Both texts are saved. Now make one of them.")
        return self.visit.redirect(page, subject, saying=saying)

    def _sides(self, clash: Clash, merged: Sheet) -> list[Any]:
        parts = compare(self.bank, clash.put(clash.theirs, merged), clash.put(clash.mine, merged))
        return [part for part in parts if part.changed]
