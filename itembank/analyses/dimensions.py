"""The job that checks whether subdomains, or domains, measure one thing."""

import polars as pl
from django.utils.translation import gettext as _

from calibration.multidimensional import check_dimensions
from itembank.analyses.answers import Answers, refusing
from itembank.analyses.comparison import describe_criteria, describe_test
from itembank.analyses.runs import Findings, Source, store
from itembank.errors import Refusal
from itembank.jobs.work import Work
from itembank.responses.lookup import choose_batches, find_batch


def run(work: Work) -> None:
    source = _source(work)
    work.report(0, _("Reading the answers"))
    answers = Answers.read(source)
    find = source.domain.subdomain if source.domain else work.bank.domain
    only = {find(name).name for name in work.arguments["only"]}
    parts = source.domain.subdomains if source.domain else work.bank.domains
    names = dict(parts.values_list("pk", "name"))
    dimension_of = {
        label: names[version.subdomain_id if source.domain else version.item.domain_id]
        for label, version in answers.versions.items()
    }
    if only:
        kept = [answers.versions[label].pk for label, name in dimension_of.items() if name in only]
        answers = answers.where(pl.col("version").is_in(kept))
    work.report(0.1, _("Estimating"))
    with refusing():
        found = check_dimensions(
            answers.responses,
            dimension_of,
            max_scores=answers.max_scores,
            progress=lambda share: work.report(0.1 + 0.85 * share),
        )
    one, several = found.comparison.simple, found.comparison.general
    summary = {
        "converged": found.converged,
        "persons": one.n,
        "best": "one" if one.bic <= several.bic else "several",
        "lowest_correlation": min(map(min, found.correlations)),
    }
    details = {
        "dimensions": [
            {
                "name": name,
                "items": sum(dimension_of[label] == name for label in found.items),
                "variance": found.variances[place],
                "eap_reliability": found.eap_reliabilities[place],
                "correlations": found.correlations[place],
            }
            for place, name in enumerate(found.dimensions)
        ],
        "models": [
            {"model": "one", **describe_criteria(one)},
            {"model": "several", **describe_criteria(several), **describe_test(found.comparison)},
        ],
    }
    store(work, source, Findings(summary, details))


def _source(work: Work) -> Source:
    bank, code, names = work.bank, work.arguments["domain"], work.arguments["batches"]
    if code:
        domain = bank.domain(code)
        return Source(choose_batches(domain, names), domain)
    batches = [find_batch(bank, name) for name in dict.fromkeys(names)] or list(bank.batches.all())
    if not batches:
        raise Refusal(_("There are no responses yet. Import some first."))
    return Source(batches, None)
