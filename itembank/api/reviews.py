from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from itembank.api.base import BankView
from itembank.api.items import ItemView
from itembank.api.shapes.items import TaskShape, describe_item
from itembank.banks.permissions import Can
from itembank.reviews import approval, tasks


class Reviewed(serializers.Serializer):
    revision = serializers.IntegerField(help_text="The revision that you reviewed.")


class Verdict(serializers.Serializer):
    verdict = serializers.CharField()


class Approve(ItemView):
    write_needs = Can.REVIEW

    @extend_schema(request=Reviewed)
    def post(self, request: Request, bank: str, id: str) -> Response:
        """Approve and freeze the version, unless it has changed since you read it."""
        approval.approve(
            self.actor, self.bank, [(self.item_version, self.given(Reviewed)["revision"])]
        )
        return Response(describe_item(self.item_version))


@extend_schema(tags=["tasks"])
class Tasks(BankView):
    serializer_class = TaskShape

    @extend_schema(responses=TaskShape(many=True))
    def get(self, request: Request, bank: str) -> Response:
        """The open tasks: first doubted keys and drift alarms, then the newest."""
        return self.listing(tasks.most_pressing_first(self.bank))


@extend_schema(tags=["tasks"])
class CloseTask(BankView):
    serializer_class = Verdict
    write_needs = Can.REVIEW

    @extend_schema(responses={204: None})
    def post(self, request: Request, bank: str, pk: int) -> Response:
        """Record what you found."""
        task = tasks.find_task(self.bank, pk)
        tasks.close_task(self.actor, task, self.given(Verdict)["verdict"])
        return Response(status=204)


urlpatterns = [
    path("items/<str:id>/approve/", Approve.as_view()),
    path("tasks/", Tasks.as_view()),
    path("tasks/<int:pk>/close/", CloseTask.as_view()),
]
