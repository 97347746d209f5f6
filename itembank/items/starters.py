"""What a new item can start from: a built-in layout, one of the bank's templates, or a copy."""

from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, require
from itembank.errors import Refusal
from itembank.items.enemies import make_enemies
from itembank.items.markup import one_line, paragraphs_from_text
from itembank.items.models import ItemTemplate, ItemVersion
from itembank.items.saves import last_save
from itembank.items.sheets import Answer, Sheet
from itembank.items.versions import Draft, NewItem, create_items


@dataclass(frozen=True)
class Layout:
    title: str
    purpose: str
    instruction: str
    answer: Answer

    @property
    def sheet(self) -> Sheet:
        instruction = paragraphs_from_text(self.instruction)
        return Sheet(pages=("",), instruction=instruction, answer=self.answer).sanitised()


def layouts() -> dict[str, Layout]:
    return {
        "single_choice": Layout(
            _("Single choice"),
            _("Several options, of which one is right."),
            _("Choose one answer."),
            Answer("single_choice", ("",) * 4),
        ),
        "multiple_choice": Layout(
            _("Multiple choice"),
            _("Several options, of which any number are right."),
            _("Choose all that apply."),
            Answer("multiple_choice", ("",) * 5),
        ),
        "statements": Layout(
            _("True or false"),
            _("A table of statements, each to be judged."),
            _("Decide for each statement."),
            Answer("matrix", (_("True"), _("False")), ("",) * 3, (None,) * 3),
        ),
        "matrix": Layout(
            _("Matching"),
            _("A matrix in which each row belongs to one column."),
            _("Choose one answer in each row."),
            Answer("matrix", ("",) * 3, ("",) * 3, (None,) * 3),
        ),
        "short_answer": Layout(
            _("Short answer"), _("A word or phrase that is typed."), "", Answer("short_answer")
        ),
        "number": Layout(
            _("Number"),
            _("A typed number, with a tolerance and a unit."),
            _("Enter a number."),
            Answer("short_answer", tolerance="0"),
        ),
        "essay": Layout(
            _("Essay"), _("A longer text that a person scores."), "", Answer("essay", points=2)
        ),
    }


@transaction.atomic
def create_from(actor: Actor, model: ItemVersion, draft: Draft, *, enemies: bool) -> ItemVersion:
    """A new item that began as `model`. Its source and rights come along with the text."""
    original = model.item
    origin = {"copied from": model.structured_id}
    new = NewItem(draft, source=original.source, rights=original.rights, origin=origin)
    [version] = create_items(actor, original.bank, [new])
    if enemies:
        make_enemies(actor, original.bank, [version, model])
    return version


@transaction.atomic
def add_template(actor: Actor, version: ItemVersion, name: str) -> ItemTemplate:
    """Later edits of the item leave the template as it is."""
    bank = version.item.bank
    require(actor, bank, Can.WRITE)
    bank.lock()
    name = one_line(name)
    if not 0 < len(name) <= 100:
        raise Refusal(_("A template needs a name of up to 100 characters."))
    if bank.templates.filter(name=name).exists():
        raise Refusal(_("The bank has a template “{name}” already.").format(name=name))
    template = bank.templates.create(name=name, model=last_save(version))
    audit.record(actor, bank, "added the template", template, item=version.structured_id)
    return template


@transaction.atomic
def remove_template(actor: Actor, bank: Bank, template: ItemTemplate) -> None:
    require(actor, bank, Can.WRITE)
    audit.record(actor, bank, "removed the template", template)
    template.delete()
