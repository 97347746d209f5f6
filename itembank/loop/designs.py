"""The jobs that draw booklets from domains and saved pools."""

from dataclasses import replace

from django.utils.translation import gettext as _

from itembank.errors import Refusal
from itembank.jobs.work import Work
from itembank.loop.pools import recipe_for
from itembank.pools.designs import FormOptions, PilotOptions, store_design
from itembank.pools.forms import assemble_forms
from itembank.pools.models import Design, Kind
from itembank.pools.pilots import design_pilot


def run_pilot(work: Work) -> None:
    options = PilotOptions.of(work.arguments)
    work.report(0.1, _("Dealing the items into booklets"))
    recipes = [recipe_for(work.bank, section.domain, section.pool) for section in options.sections]
    purposes = {options.purpose or recipe.purpose for recipe in recipes} - {""}
    if len(purposes) > 1:
        raise Refusal(_("The pools have different purposes. Name the pilot's."))
    purpose = "".join(purposes)
    recipes = [
        replace(recipe, kind=Kind.FORM, purpose=purpose, pilot=True, drafts=options.drafts)
        for recipe in recipes
    ]
    _finish(work, design_pilot(options, recipes))


def run_assembly(work: Work) -> None:
    options = FormOptions.of(work.arguments)
    work.report(0.1, _("Searching for forms"))
    recipe = recipe_for(
        work.bank, options.domain, options.pool, kind=Kind.FORM, purpose=options.purpose
    )
    _finish(work, assemble_forms(options, recipe))


def _finish(work: Work, design: Design) -> None:
    with work.finishing() as result:
        store_design(work.actor, design)
        result |= {"name": design.name, "booklets": len(design.booklets)}
