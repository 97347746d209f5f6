from rest_framework import serializers

from itembank.jobs.models import Job


class JobShape(serializers.ModelSerializer):
    """Ask again until `finished`. `result` then has the keys that the command prints."""

    finished = serializers.BooleanField(read_only=True)

    class Meta:
        model = Job
        fields = ["id", "kind", "title", "state", "finished", "progress", "log", "result", "error"]
