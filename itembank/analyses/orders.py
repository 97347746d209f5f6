"""The jobs that analyse answers. With no batches named, each takes all that suit it."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.core.files import File
from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from itembank.analyses.flags import MISKEY
from itembank.analyses.models import Kind, Run
from itembank.banks.models import Domain
from itembank.banks.permissions import Can
from itembank.errors import Refusal, some
from itembank.items.models import ItemVersion
from itembank.jobs.queue import Order
from itembank.parameters.models import Adoption, ModelName, Scale
from itembank.responses.lookup import choose_batches
from itembank.responses.models import Batch

Batches = Iterable[Batch | str]
FACET_MODELS = [choice for choice in ModelName.choices if choice[0] != ModelName.THREE_PL]


class LinkMethod(models.TextChoices):
    MEAN_MEAN = "mean_mean", gettext_lazy("Mean/mean")
    MEAN_SIGMA = "mean_sigma", gettext_lazy("Mean/sigma")
    HAEBARA = "haebara", gettext_lazy("Haebara")
    STOCKING_LORD = "stocking_lord", gettext_lazy("Stocking–Lord")


class AnchorRule(models.TextChoices):
    BOTH_ERRORS = "both_errors", gettext_lazy("Count both errors, drop the worst item first")
    PUBLISHED = "published", gettext_lazy("Take banked values as exact, drop all that differ")


def calibration_order(
    domain: Domain,
    model: str = "",
    batches: Batches = (),
    free: bool = False,
    reestimate: Sequence[str] = (),
    priors: bool = True,
    adopt: bool = False,
    *,
    since: Mapping[str, str] | None = None,
    by: str = "",
    link: str = "",
    form: bool = False,
    anchor_rule: str = AnchorRule.BOTH_ERRORS,
    reason: str = "",
) -> Order:
    """`model` is by default the domain's.

    `since` gives item IDs the month ("2027-01") from which on their answers count; those items
    are re-estimated. `by` names a covariate whose groups get a population each, in place of the
    batches. `link` is the method that brings a free run onto the scale, and `form` asks for the
    stepwise linking of a fixed form. `reason` goes with an adoption.
    """
    link = link or (LinkMethod.MEAN_MEAN if form else "")
    if link:
        scale_of(domain)
    elif free and adopt and has_scale(domain):
        raise Refusal(must_be_linked())
    for name, month in (since or {}).items():
        if not re.fullmatch(r"[1-9]\d{3}-(0[1-9]|1[0-2])", month):
            raise Refusal(
                _("{id}: “{text}” is not a month such as 2027-01.").format(id=name, text=month)
            )
    model, batches = model or model_of(domain), list(batches)
    anew = [*reestimate, *(since or ())]
    title = _("{model} calibration of {domain}")
    if form and batches:
        title = _("Link of the form {batches} to {domain} ({model})")
    elif anew:
        title = _("{model} recalibration of {items} in {domain}")
    names = {"batches": some(list(map(str, batches)), 2), "items": some(anew, 2)}
    return _order(
        Kind.CALIBRATION,
        title.format(model=ModelName(model).label, domain=domain, **names),
        domain,
        batches,
        model=model,
        free=free or bool(link),
        reestimate=list(reestimate),
        since=dict(since or {}),
        priors=priors,
        by=by,
        link=link,
        form=form,
        anchor_rule=anchor_rule,
        adopt=adopt,
        reason=reason,
    )


def parameters_order(
    domain: Domain,
    file: File,
    link: str = LinkMethod.MEAN_MEAN,
    anchor_rule: str = AnchorRule.BOTH_ERRORS,
    scaling: float | None = None,
    sheet: str = "",
    adopt: bool = False,
) -> Order:
    """Links the parameters in an item table. `scaling` is D, for a table that gives none."""
    scale_of(domain)
    if not math.isfinite(scaling or 1):
        raise Refusal(_("D must be a number, such as 1 or 1.702."))
    linking = {"link": link, "anchor_rule": anchor_rule, "adopt": adopt}
    arguments = {"domain": domain.code, "scaling": scaling, "sheet": sheet, **linking}
    title = _("Parameters from {file}").format(file=str(file.name).rpartition("/")[2])
    return Order(Kind.IMPORTED.value, title, Can.MAINTAIN, arguments, [file])


def classical_order(batch: Batch, domain: Domain | None = None) -> Order:
    """With a domain, only its items count, also towards the persons' totals."""
    title = _("Item analysis of {batch}").format(batch=f"{batch} ({domain})" if domain else batch)
    return _order(Kind.CLASSICAL, title, domain, [batch])


def dif_order(
    domain: Domain,
    by: str,
    batches: Batches = (),
    reference: str = "",
    covariates: Sequence[str] = (),
    model: str = ModelName.RASCH,
) -> Order:
    """`by` names a covariate, or is "batch"."""
    title = _("DIF by {column} in {domain}").format(column=by, domain=domain)
    options = {"by": by, "reference": reference, "covariates": list(covariates), "model": model}
    return _order(Kind.DIF, title, domain, batches, **options)


def positions_order(
    domain: Domain, batches: Batches = (), bands: Sequence[int] = (), model: str = ModelName.RASCH
) -> Order:
    """`bands` lists the first position of each band."""
    if not all(0 <= first < 2**31 for first in bands):
        raise Refusal(_("A band starts at a position such as 1, 6 or 11."))
    title = _("Position effects in {domain}").format(domain=domain)
    return _order(Kind.POSITIONS, title, domain, batches, bands=list(bands), model=model)


def dimensions_order(
    domain: Domain | None, batches: Batches = (), only: Sequence[str] = ()
) -> Order:
    """The dimensions are the domain's subdomains or, with no domain, the bank's domains."""
    title = _("Subdomains of {domain} as dimensions") if domain else _("Domains as dimensions")
    return _order(Kind.DIMENSIONS, title.format(domain=domain), domain, batches, only=list(only))


def scores_order(
    domain: Domain, batches: Batches = (), run: Run | None = None, expected_on: Sequence[str] = ()
) -> Order:
    """By the estimates of `run`, or else by the adopted parameters. `expected_on` names the items
    and subdomains for the expected points, in place of the whole pool.
    """
    if run is None:
        scale_of(domain)
    elif run.domain != domain:
        raise Refusal(_("Run {number} is not about {domain}.").format(number=run.pk, domain=domain))
    title = _("Scores in {domain} by run {number}") if run else _("Scores in {domain}")
    return _order(
        Kind.SCORES,
        title.format(domain=domain, number=run and run.pk),
        domain,
        list(batches) or (run.batches.all() if run else ()),
        run=run and run.pk,
        expected_on=list(expected_on),
    )


def repeat_order(run: Run, link: str = "") -> Order:
    """The same analysis of the same batches by today's keys. It adopts nothing."""
    if run.kind == Kind.IMPORTED:
        raise Refusal(_("The file is not kept. Upload it again."))
    arguments = run.settings | {"batches": [batch.name for batch in run.batches.all()]}
    if run.kind == Kind.CALIBRATION and run.domain:
        arguments |= {"domain": run.domain, "adopt": False, "link": link or arguments["link"]}
        return calibration_order(**arguments)
    if link:
        raise Refusal(_("Only a calibration can be linked."))
    return Order(run.kind, run.title, Can.MAINTAIN, arguments)


def rechecks(version: ItemVersion) -> list[Order]:
    """The item analyses that questioned the version's key, to be repeated once it is corrected."""
    tasks = version.tasks.filter(kind=MISKEY, closed_at=None)
    runs = Run.objects.filter(pk__in=[task.details.get("run") for task in tasks])
    return [repeat_order(run) for run in runs]


def model_of(domain: Domain) -> str:
    """That of the parameters adopted last, where partial credit items do not hide a 3PL."""
    adoptions = Adoption.objects.filter(version__item__domain=domain).order_by("pk")
    last = adoptions.filter(version__max_score=1).last() or adoptions.last()
    return last.record.model if last else ModelName.RASCH.value


def has_scale(domain: Domain) -> bool:
    return Scale.objects.filter(domain=domain).exists()


def must_be_linked() -> str:
    return _(
        "A free run is not on the domain's scale, so it cannot be adopted. "
        "Link it to the scale, or calibrate with anchors."
    )


def scale_of(domain: Domain) -> Scale:
    if scale := Scale.objects.filter(domain=domain).first():
        return scale
    message = _("{domain} has no scale yet. Calibrate it and adopt the result first.")
    raise Refusal(message.format(domain=domain))


def _order(
    kind: Kind, title: str, domain: Domain | None, batches: Batches, **settings: Any
) -> Order:
    names = [str(batch) for batch in batches]
    if domain:
        choose_batches(domain, names)
    arguments = {"domain": domain and domain.code, "batches": names, **settings}
    return Order(kind.value, title, Can.MAINTAIN, arguments)
