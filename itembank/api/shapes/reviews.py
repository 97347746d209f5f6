from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from itembank.api.shapes.fields import OptionalText
from itembank.loop.stages import stage_of
from itembank.reviews.dossier import Dossier


class Person(serializers.CharField):
    """A user name, or null for the operator."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_null=True, read_only=True, **options)


class AboutSaveShape(serializers.Serializer):
    item = serializers.CharField(source="version")
    revision = serializers.IntegerField()
    user = Person()
    at = serializers.DateTimeField()


class StepShape(AboutSaveShape):
    outcome = serializers.CharField()
    confirmed = serializers.ListField(child=serializers.CharField())
    unconfirmed = serializers.ListField(child=serializers.CharField())


class AttemptShape(AboutSaveShape):
    answer = serializers.CharField()
    score = serializers.IntegerField(allow_null=True)
    max_score = serializers.IntegerField()


class CommentShape(AboutSaveShape):
    id = serializers.IntegerField()
    text = serializers.CharField()


class ThreadShape(CommentShape):
    resolved = serializers.BooleanField()
    replies = CommentShape(many=True)


class ReviewAssignmentShape(serializers.Serializer):
    id = serializers.IntegerField()
    reviewer = Person(source="user")
    assigned_by = Person()
    due = serializers.DateField(allow_null=True)
    is_overdue = serializers.BooleanField()
    answer_first = serializers.BooleanField()


class QueuedItemShape(serializers.Serializer):
    id = serializers.CharField(source="structured_id")
    revision = serializers.IntegerField()
    title = serializers.CharField()
    status = serializers.CharField()


class EntryShape(serializers.Serializer):
    item = QueuedItemShape(source="version")
    assignment = ReviewAssignmentShape()


class WritingShape(serializers.Serializer):
    id = serializers.IntegerField(source="assignment.pk")
    author = Person(source="assignment.user")
    domain = serializers.CharField(source="assignment.domain.code")
    subdomain = OptionalText(source="assignment.subdomain.name")
    demand = OptionalText(source="assignment.demand.name")
    band = serializers.IntegerField(source="assignment.band", allow_null=True)
    count = serializers.IntegerField(source="assignment.count")
    written = serializers.IntegerField()
    due = serializers.DateField(source="assignment.due", allow_null=True)
    note = serializers.CharField(source="assignment.note")


class QueueShape(serializers.Serializer):
    to_review = EntryShape(many=True, help_text="The first 200, by due date.")
    to_write = WritingShape(many=True)
    drafts = QueuedItemShape(many=True, help_text="The first 200, those sent back first.")


class CandidateShape(QueuedItemShape):
    """What a candidate would see, with the classification. It never holds the key."""

    domain = serializers.CharField(source="item.domain.code")
    subdomain = serializers.CharField()
    demand = serializers.CharField()
    format = OptionalText()
    max_score = serializers.IntegerField()
    stimulus = serializers.ListField(source="stimulus.pages", allow_null=True)
    pages = serializers.ListField(source="content.pages")
    question = serializers.CharField(source="content.question")
    instruction = serializers.CharField(source="content.instruction")
    rows = serializers.ListField(source="content.rows")
    options = serializers.ListField(source="content.options")


class DossierShape(serializers.Serializer):
    """While `must_answer` is true, the key, steps, attempts and threads are empty."""

    item = CandidateShape(source="version")
    stage = serializers.SerializerMethodField()
    must_answer = serializers.BooleanField()
    key = OptionalText()
    checklist = serializers.ListField(source="version.item.bank.rules.checklist")
    assignments = ReviewAssignmentShape(many=True)
    steps = StepShape(many=True)
    attempts = AttemptShape(many=True)
    threads = ThreadShape(many=True)

    @extend_schema_field(str)
    def get_stage(self, dossier: Dossier) -> str:
        return stage_of(dossier.version).value


class NoticeShape(serializers.Serializer):
    id = serializers.IntegerField()
    text = serializers.CharField()
    path = serializers.CharField()
    created_at = serializers.DateTimeField()
    is_read = serializers.BooleanField()
