from rest_framework import serializers

from itembank.accounts.models import User


class AccountShape(serializers.ModelSerializer):
    admin = serializers.BooleanField(source="is_superuser")
    active = serializers.BooleanField(source="is_active")
    second_factor = serializers.BooleanField()
    roles = serializers.DictField(
        child=serializers.ListField(child=serializers.CharField()), help_text="By bank."
    )

    class Meta:
        model = User
        fields = ["username", "admin", "active", "second_factor", "roles"]
