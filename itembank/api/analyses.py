"""Starting analyses. Each answers with a job, whose result names the `run`."""

from collections.abc import Callable
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from itembank.analyses import orders
from itembank.analyses.models import WITH_ESTIMATES
from itembank.analyses.orders import FACET_MODELS, AnchorRule, LinkMethod
from itembank.analyses.runs import find_run
from itembank.api.base import BankView
from itembank.api.shapes.fields import texts
from itembank.api.shapes.jobs import JobShape
from itembank.jobs.queue import Order
from itembank.parameters.models import ModelName
from itembank.responses.lookup import find_batch


class Data(serializers.Serializer):
    domain = serializers.CharField()
    batches = texts("By default all.")


class NewCalibration(Data):
    model = serializers.ChoiceField(
        ModelName.choices, required=False, help_text="By default the domain's, and at first Rasch."
    )
    free = serializers.BooleanField(default=False)
    reestimate = texts("IDs of items that are not to be anchors.")
    since = serializers.DictField(
        child=serializers.CharField(),
        required=False,
        help_text="For item IDs, the month (2027-01) from which on their answers count.",
    )
    priors = serializers.BooleanField(allow_null=True, default=None, help_text="On by default.")
    by = serializers.CharField(required=False, help_text="A covariate that forms the groups.")
    link = serializers.ChoiceField(LinkMethod.choices, required=False)
    form = serializers.BooleanField(default=False, help_text="Link the paper form in `batches`.")
    anchor_rule = serializers.ChoiceField(AnchorRule.choices, required=False)
    adopt = serializers.BooleanField(default=False)


class NewItemAnalysis(serializers.Serializer):
    batch = serializers.CharField()
    domain = serializers.CharField(required=False)


class NewDifCheck(Data):
    by = serializers.CharField(help_text="A covariate, or “batch”.")
    reference = serializers.CharField(required=False)
    covariates = texts("Further main effects.")
    model = serializers.ChoiceField(FACET_MODELS, required=False)


class NewPositionCheck(Data):
    bands = serializers.ListField(
        child=serializers.IntegerField(), required=False, help_text="Each band's first position."
    )
    model = serializers.ChoiceField(FACET_MODELS, required=False)


class NewDimensionCheck(Data):
    domain = serializers.CharField(required=False, help_text="Without it, domains are compared.")
    only = texts("Two to four subdomains or domains.")


class NewScores(Data):
    run = serializers.IntegerField(required=False, help_text="By default the adopted parameters.")
    expected_on = texts("Items or subdomains for the expected points. By default the pool.")


class ParameterFile(serializers.Serializer):
    domain = serializers.CharField()
    file = serializers.FileField()
    link = serializers.ChoiceField(LinkMethod.choices, required=False)
    anchor_rule = serializers.ChoiceField(AnchorRule.choices, required=False)
    scaling = serializers.FloatField(required=False, help_text="D, for a table that gives none.")
    sheet = serializers.CharField(required=False)
    adopt = serializers.BooleanField(default=False)


@extend_schema(tags=["analyses"], responses={202: JobShape})
class Analysis(BankView):
    serializer_class: type[serializers.Serializer]
    order: Callable[..., Order]

    def post(self, request: Request, bank: str) -> Response:
        given = self.given(self.serializer_class)
        options: dict[str, Any] = {k: value for k, value in given.items() if value is not None}
        options["domain"] = self.bank.domain(given["domain"]) if "domain" in given else None
        if "batch" in given:
            options["batch"] = find_batch(self.bank, given["batch"])
        if "run" in given:
            options["run"] = find_run(self.bank, given["run"], *WITH_ESTIMATES)
        return self.start(type(self).order(**options))


class Calibrations(Analysis):
    """Start a calibration, anchored to the domain's scale if it has one."""

    serializer_class, order = NewCalibration, orders.calibration_order


class ItemAnalyses(Analysis):
    """Start the classical report of a batch."""

    serializer_class, order = NewItemAnalysis, orders.classical_order


class DifChecks(Analysis):
    """Start looking for items that favour a group."""

    serializer_class, order = NewDifCheck, orders.dif_order


class PositionChecks(Analysis):
    """Start measuring position effects."""

    serializer_class, order = NewPositionCheck, orders.positions_order


class DimensionChecks(Analysis):
    """Start checking whether subdomains, or domains, measure one thing."""

    serializer_class, order = NewDimensionCheck, orders.dimensions_order


class Scorings(Analysis):
    """Start scoring the persons of batches."""

    serializer_class, order = NewScores, orders.scores_order


class ParameterLinks(Analysis):
    """Start linking parameters that were estimated elsewhere."""

    serializer_class, order = ParameterFile, orders.parameters_order
    parser_classes = [MultiPartParser]


urlpatterns = [
    path("calibrations/", Calibrations.as_view()),
    path("item-analyses/", ItemAnalyses.as_view()),
    path("dif-checks/", DifChecks.as_view()),
    path("position-checks/", PositionChecks.as_view()),
    path("dimension-checks/", DimensionChecks.as_view()),
    path("scorings/", Scorings.as_view()),
    path("parameter-links/", ParameterLinks.as_view()),
]
