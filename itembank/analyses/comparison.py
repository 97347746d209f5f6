"""Which of several models describes the same answers best."""

from django.utils.translation import gettext as _

from calibration import Comparison, Criteria
from itembank.analyses.models import Kind, Run
from itembank.analyses.runs import Row
from itembank.errors import Refusal
from itembank.parameters.models import ModelName


def describe_criteria(criteria: Criteria) -> Row:
    names = ("deviance", "parameters", "n", "aic", "bic", "caic", "aicc")
    return {name: getattr(criteria, name) for name in names}


def describe_test(test: Comparison) -> Row:
    return {"chi_square": test.chi_square, "df": test.df, "p": test.p}


def compare_runs(run: Run) -> Row:
    """The run beside the newest of each other kind of calibration of the very same answers."""
    if run.kind != Kind.CALIBRATION or not run.summary["converged"]:
        raise Refusal(_("Only a calibration that converged can be compared."))
    alike = run.bank.runs.filter(
        kind=run.kind,
        inputs_hash=run.inputs_hash,
        summary__sample=run.summary["sample"],
        summary__converged=True,
    )
    kinds = {
        (each.summary["model"], each.summary["design"], each.settings["priors"]): each
        for each in (*alike.order_by("pk"), run)
    }
    runs = sorted(kinds.values(), key=lambda each: (_criteria(each).parameters, each.pk))
    best = min(runs, key=lambda each: _criteria(each).bic)
    return {"models": [_row(each, runs) for each in runs], "best": best.pk}


def _row(run: Run, runs: list[Run]) -> Row:
    """Tested against the richest of the simpler models with the same anchors and groups."""
    summary = run.summary
    row = {"run": run.pk, "model": summary["model"], "anchors": summary["anchors"]}
    simpler = ModelName.values[: ModelName.values.index(summary["model"])]
    nested = [
        other
        for other in runs
        if other.summary["design"] == summary["design"] and other.summary["model"] in simpler
    ]
    if not nested:
        return row | summary["criteria"]
    test = describe_test(Comparison(_criteria(nested[-1]), _criteria(run)))
    return row | summary["criteria"] | test | {"against": nested[-1].pk}


def _criteria(run: Run) -> Criteria:
    return Criteria(*(run.summary["criteria"][name] for name in ("deviance", "parameters", "n")))
