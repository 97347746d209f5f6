"""Usage data: QTI's place for item parameters."""

from collections.abc import Iterator
from functools import partial

from exports.qti.dialects import IMS, Dialect, identifier
from exports.qti.items import Resource
from exports.snapshot import Estimate, Snapshot
from exports.xml import Element, document, element

GLOSSARY = "http://www.imsglobal.org/qti/qtiv3p0/imsqti_usagedatav3p0_itemstatisticsglossary_v1p0"
CONVENTION = """
    usage.xml has A-Param, B-Param and C-Param, for P = c + (1 - c) / (1 + exp(-a (theta - b))).
    An item worth several points follows the generalised partial credit model. Its D-Param
    lists d1, d2, ..., and the scores k - 1 and k are equally likely at theta = b - dk.
    An item with no statistics is not calibrated, and must not count towards the estimate.
"""


def usage_resource(q: Dialect, snapshot: Snapshot) -> Resource:
    namespace = f"{IMS}/imsqti_usagedata_{q.version}"
    context = f"urn:itembank:release:{snapshot.checksum}"
    statistics = (
        statistic
        for item in snapshot.items
        if item.estimate
        for statistic in _statistics(namespace, context, identifier(item.id), item.estimate)
    )
    root = element(namespace, "usageData", *statistics, glossary=GLOSSARY)
    return Resource("usage", q.usage_type, {"usage.xml": document(root)})


def _statistics(namespace: str, context: str, target: str, estimate: Estimate) -> Iterator[Element]:
    u = partial(element, namespace)
    curve, errors = estimate.curve, estimate.errors
    values = {"A": (curve.a, errors.a), "B": (curve.b, errors.b), "C": (curve.c, errors.c)}
    for letter, (value, error) in values.items():
        yield u(
            "ordinaryStatistic",
            u("targetObject", identifier=target),
            u("value", value),
            name=f"{letter}-Param",
            context=context,
            caseCount=estimate.n,
            stdError=error,
        )
    if curve.max_score > 1:
        entries = (
            u("mapEntry", mapKey=f"d{k}", mappedValue=curve.b - step)
            for k, step in enumerate(curve.steps, 1)
        )
        yield u(
            "categorizedStatistic",
            u("targetObject", identifier=target),
            u("mapping", *entries, defaultValue=0),
            name="D-Param",
            context=context,
            caseCount=estimate.n,
        )
