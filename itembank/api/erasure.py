from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from itembank.api.base import BankView


class ErasureShape(serializers.Serializer):
    batch = serializers.CharField()
    persons = serializers.IntegerField()
    covariates = serializers.ListField(child=serializers.CharField())
    score_runs = serializers.ListField(child=serializers.IntegerField())


@extend_schema(tags=["responses"])
class Erasure(BankView):
    @extend_schema(request=None, responses=ErasureShape)
    def post(self, request: Request, bank: str, pk: int) -> Response:
        """Erase a batch's pseudonyms, covariates and scores for good. Its answers stay."""
        from itembank.loop.erasure import erase_persons

        return Response(erase_persons(self.actor, get_object_or_404(self.bank.batches, pk=pk)))


urlpatterns = [path("batches/<int:pk>/erase-persons/", Erasure.as_view())]
