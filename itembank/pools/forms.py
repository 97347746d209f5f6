"""Assembling fixed and parallel forms from a pool."""

from dataclasses import replace
from math import ceil
from statistics import fmean
from typing import Any

from django.utils.translation import gettext as _

from calibration import assembly
from itembank.errors import Refusal
from itembank.parameters.curves import item_of
from itembank.pools.blueprints import Blueprint, refuse_shortfalls, shortfall
from itembank.pools.demands import enemy_pairs, impossible, quotas_of
from itembank.pools.designs import FormOptions
from itembank.pools.models import Design, DesignKind
from itembank.pools.recipes import Recipe, Selection

MAX_CHOICES = 100_000  # items × forms


def assemble_forms(options: FormOptions, recipe: Recipe) -> Design:
    """The design is not saved yet."""
    if options.blueprint is not None:
        recipe = replace(recipe, blueprint=Blueprint.of(recipe.domain, options.blueprint))
    length = options.length or recipe.cat_settings.max_length
    new = options.uncalibrated or 0
    if options.uncalibrated is None and not hasattr(recipe.domain, "scale"):
        new = length
    selection = replace(recipe, pilot=bool(new)).select()
    if options.minutes:
        untimed = ("no_time", _("It has no expected time, which a time limit needs."))
        selection = selection.without(lambda v: None if v.item.expected_seconds else untimed)
    _check_counts(options, recipe, selection, length, new)
    wanted = _specification(options, recipe, selection, length, new)
    try:
        found = assembly.assemble(wanted, options.search_seconds)
    except assembly.InfeasibleError as error:
        raise impossible(wanted, error.demands) from None
    except assembly.OutOfTimeError:
        message = _(
            "No forms were found in {seconds:g} seconds, though there may be some. Search for "
            "longer, or relax a demand."
        )
        raise Refusal(message.format(seconds=options.search_seconds), timed_out=True) from None
    unfinished = _("The forms meet every demand. A longer search might find better ones.")
    return Design(
        bank=recipe.domain.bank,
        name=options.name,
        kind=DesignKind.FORMS,
        purpose=recipe.purpose,
        booklets=[_in_order(selection, form) for form in found.forms],
        report={
            "theta": list(wanted.theta),
            "target": list(wanted.target),
            "forms": [_describe(selection, form) for form in found.forms],
            "optimal": found.optimal,
            "notes": [] if found.optimal else [unfinished],
        },
        left_out=selection.left_out,
    )


def _check_counts(
    options: FormOptions, recipe: Recipe, selection: Selection, length: int, new: int
) -> None:
    """Plain shortfalls are said in numbers, before the solver is asked."""
    versions, domain = selection.versions, recipe.domain
    if len(versions) * options.forms > MAX_CHOICES:
        message = _("Items times forms may be {limit} at most. Narrow the items in a pool.")
        raise Refusal(message.format(limit=MAX_CHOICES))
    if new > length:
        raise Refusal(_("A form cannot hold more uncalibrated items than its length."))
    recipe.blueprint.check_sums(domain, length)
    calibrated = len(selection.calibrated)
    for name, each, held in (
        (_("Calibrated items"), length - new, calibrated),
        (_("Uncalibrated items"), new, len(versions) - calibrated),
    ):
        if (needed := max(each, ceil(each * options.forms / options.max_uses))) > held:
            message = _("{name}: the forms need {needed}, and {available} are usable. {causes}")
            lack = shortfall(name, needed, held)
            raise Refusal(
                message.format(causes=selection.causes, **lack).strip(),
                shortfalls=[lack],
                left_out=selection.left_out,
            )
    apart = max(options.forms // options.max_uses, 1)
    lacking = recipe.blueprint.shortfalls(domain, versions, length, apart)
    refuse_shortfalls(lacking, left_out=selection.left_out)


def _specification(
    options: FormOptions, recipe: Recipe, selection: Selection, length: int, new: int
) -> assembly.Specification:
    versions = selection.versions
    curves = [item_of(record) if record else None for _version, record in selection.taken]
    quotas = quotas_of(recipe.blueprint, recipe.domain, versions)
    if new:
        members = [n for n, curve in enumerate(curves) if not curve]
        label = _("{count} uncalibrated items").format(count=new)
        quotas.append(assembly.Quota(label, members, new, new))
    mean, sd = 0.0, 1.0
    if scale := recipe.scale:
        mean, sd = scale.mean, scale.variance**0.5
    return assembly.Specification(
        curves,
        length,
        options.forms,
        quotas,
        enemy_pairs(versions, adaptive=False),
        seconds=[version.item.expected_seconds or 0 for version in versions],
        max_seconds=options.minutes and options.minutes * 60,
        theta=options.theta or [round(mean + step * sd, 2) for step in (-1, 0, 1)],
        target=options.information,
        max_uses=options.max_uses,
    )


def _in_order(selection: Selection, form: assembly.Form) -> list[int]:
    """From easy to hard, with a stimulus's items together and uncalibrated ones in the middle."""
    taken = [selection.taken[n] for n in form.items]
    middle = fmean([record.b for _version, record in taken if record] or [0])
    groups: dict[object, list[tuple[int, float]]] = {}
    for version, record in taken:
        key = ("stimulus", version.stimulus_id) if version.stimulus_id else version.pk
        groups.setdefault(key, []).append((version.pk, record.b if record else middle))
    ordered = sorted(groups.values(), key=lambda group: fmean(b for _pk, b in group))
    return [pk for group in ordered for pk, _b in group]


def _describe(selection: Selection, form: assembly.Form) -> dict[str, Any]:
    taken = [selection.taken[n] for n in form.items]
    difficulties = [record.b for _version, record in taken if record]
    seconds = [version.item.expected_seconds or 0 for version, _record in taken]
    return {
        "calibrated": len(difficulties),
        "mean_b": fmean(difficulties) if difficulties else None,
        "minutes": sum(seconds) / 60 if all(seconds) else None,
        "information": [value if difficulties else None for value in form.information],
    }
