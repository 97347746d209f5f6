from typing import Any

import msgspec
from rest_framework import serializers

from itembank.accounts.models import AuditEntry
from itembank.banks.models import Bank, Domain
from itembank.responses.models import Batch


class DomainShape(serializers.ModelSerializer):
    subdomains = serializers.ListField(source="subdomains.all", child=serializers.CharField())
    demands = serializers.ListField(source="demands.all", child=serializers.CharField())

    class Meta:
        model = Domain
        fields = ["code", "name", "subdomains", "demands"]


class BankShape(serializers.ModelSerializer):
    bank = serializers.CharField(source="slug")
    domains = DomainShape(many=True)
    settings = serializers.SerializerMethodField()

    class Meta:
        model = Bank
        fields = ["bank", "name", "id_pattern", "domains", "settings"]

    def get_settings(self, bank: Bank) -> dict[str, Any]:
        return msgspec.to_builtins(bank.rules)


class AuditShape(serializers.ModelSerializer):
    class Meta:
        model = AuditEntry
        fields = ["at", "actor", "verb", "subject_type", "subject", "details"]


class BatchShape(serializers.ModelSerializer):
    class Meta:
        model = Batch
        fields = [
            "id",
            "name",
            "persons",
            "responses",
            "first_date",
            "last_date",
            "timed_paper",
            "covariates",
            "erased_at",
        ]
