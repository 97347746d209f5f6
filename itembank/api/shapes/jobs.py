from rest_framework import serializers

from itembank.jobs.models import Job


class ListedJobShape(serializers.ModelSerializer):
    finished = serializers.BooleanField(read_only=True)

    class Meta:
        model = Job
        fields = ["id", "kind", "title", "state", "finished", "progress", "log", "error"]


class JobShape(ListedJobShape):
    """Ask again until `finished`. `result` then has the keys that the command prints."""

    class Meta(ListedJobShape.Meta):
        fields = [*ListedJobShape.Meta.fields, "result"]
