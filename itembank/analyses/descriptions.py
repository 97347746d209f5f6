"""A run as the commands and the API give it."""

from django.utils import timezone

from itembank.analyses.models import Run
from itembank.analyses.runs import Row, stale_among
from itembank.banks.models import Bank


def describe_runs(runs: list[Run], bank: Bank) -> list[Row]:
    stale = stale_among(runs, bank)
    return [
        {
            "run": run.pk,
            "kind": run.kind,
            "title": run.title,
            "domain": run.domain and run.domain.code,
            "batches": [batch.name for batch in run.batches.all()],
            "started_at": timezone.localtime(run.started_at).isoformat().replace("+00:00", "Z"),
            "stale": run.pk in stale,
            "settings": run.settings,
            "rules": run.rules,
            "software": run.software,
            "summary": run.summary,
        }
        for run in runs
    ]


def describe_run(run: Run) -> Row:
    """The run with all its figures and rows."""
    [described] = describe_runs([run], run.bank)
    summary = described.pop("summary")
    return described | summary | {k: v for k, v in run.details.items() if k != "charts"}
