from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from itembank.accounts.users import find_user
from itembank.api.base import BankView
from itembank.api.shapes.reviews import EntryShape, NoticeShape, QueueShape, WritingShape
from itembank.banks.notices import notices_for
from itembank.banks.permissions import Can
from itembank.reviews import queues, writing
from itembank.reviews.access import open_assignments
from itembank.reviews.assigning import withdraw_review


class NewWriting(serializers.Serializer):
    author = serializers.CharField(help_text="A user name.")
    domain = serializers.CharField()
    count = serializers.IntegerField()
    subdomain = serializers.CharField(default=None, help_text="A name or a number.")
    demand = serializers.CharField(default=None, help_text="A name or a number.")
    band = serializers.IntegerField(default=None, help_text="From 1, very easy, to 5.")
    due = serializers.DateField(default=None)
    note = serializers.CharField(default="", allow_blank=True)


@extend_schema(tags=["review"])
class QueueView(BankView):
    serializer_class: type[serializers.Serializer] = QueueShape


class Queue(QueueView):
    read_needs = Can.ENTER

    def get(self, request: Request, bank: str) -> Response:
        """What waits for you."""
        queue = {
            "to_review": queues.to_review(self.actor, self.bank),
            "to_write": writing.open_writing(self.bank, self.actor.user),
            "drafts": queues.own_drafts(self.actor, self.bank)[: queues.SHOWN],
        }
        return Response(QueueShape(queue).data)


class Notices(QueueView):
    serializer_class = NoticeShape
    read_needs = Can.ENTER

    @extend_schema(responses=NoticeShape(many=True))
    def get(self, request: Request, bank: str) -> Response:
        """What this bank has told you, newest first."""
        return self.listing(notices_for(self.actor).filter(bank=self.bank))


class ReviewAssignments(QueueView):
    serializer_class = EntryShape

    @extend_schema(responses=EntryShape(many=True))
    def get(self, request: Request, bank: str) -> Response:
        """Everyone's open reviews, by due date."""
        return self.listing(
            queues.in_turn(open_assignments(self.bank)),
            lambda page: EntryShape(queues.entries(page), many=True).data,
        )


class OneReviewAssignment(QueueView):
    write_needs = Can.WRITE

    @extend_schema(responses={204: None})
    def delete(self, request: Request, bank: str, pk: int) -> Response:
        """Withdraw it. For whoever made it, and for maintainers."""
        withdraw_review(self.actor, get_object_or_404(open_assignments(self.bank), pk=pk))
        return Response(status=204)


class WritingAssignments(QueueView):
    serializer_class = WritingShape

    @extend_schema(responses=WritingShape(many=True))
    def get(self, request: Request, bank: str) -> Response:
        """Everyone's assignments that still lack items."""
        return self.listing(writing.open_writing(self.bank))

    @extend_schema(request=NewWriting, responses={201: WritingShape})
    def post(self, request: Request, bank: str) -> Response:
        """Ask someone to write items."""
        given = self.given(NewWriting)
        domain = self.bank.domain(given["domain"])
        wanted = writing.Wanted(
            domain,
            given["count"],
            given["subdomain"] and domain.subdomain(given["subdomain"]),
            given["demand"] and domain.demand(given["demand"]),
            given["band"],
        )
        author = find_user(given["author"])
        [made] = writing.assign_writing(
            self.actor, self.bank, author, [wanted], due=given["due"], note=given["note"]
        )
        return Response(WritingShape(writing.Progress(made)).data, status=201)


class OneWritingAssignment(QueueView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, bank: str, pk: int) -> Response:
        """Withdraw it."""
        writing.withdraw_writing(self.actor, get_object_or_404(writing.standing(self.bank), pk=pk))
        return Response(status=204)


urlpatterns = [
    path("queue/", Queue.as_view()),
    path("notices/", Notices.as_view()),
    path("review-assignments/", ReviewAssignments.as_view()),
    path("review-assignments/<int:pk>/", OneReviewAssignment.as_view()),
    path("writing-assignments/", WritingAssignments.as_view()),
    path("writing-assignments/<int:pk>/", OneWritingAssignment.as_view()),
]
