"""The review of one item. Guests come here, so items are found through `reviews.access`."""

from typing import Any

from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from itembank.accounts.users import find_user
from itembank.api.base import BankView
from itembank.api.reviews import Reviewed
from itembank.api.shapes.reviews import DossierShape
from itembank.banks.permissions import Can
from itembank.errors import Refusal
from itembank.items.lookup import find_versions
from itembank.items.models import ItemVersion
from itembank.reviews import approval, assigning, comments, deciding
from itembank.reviews.access import reach_version
from itembank.reviews.dossier import dossier_of
from itembank.reviews.models import Outcome


class Appointing(serializers.Serializer):
    reviewer = serializers.CharField(default=None, help_text="A user name. Without one, anyone.")
    due = serializers.DateField(default=None)
    answer_first = serializers.BooleanField(default=False)


class Sending(Reviewed, Appointing):
    pass


class ReviewedItem(Reviewed):
    id = serializers.CharField()


class ReviewedItems(serializers.Serializer):
    items = ReviewedItem(many=True, allow_empty=False, help_text="As the item list gives them.")


class SendingItems(ReviewedItems, Appointing):
    pass


def _appointment(reviewer: str | None, **terms: Any) -> assigning.Appointment | None:
    return assigning.appointment(find_user(reviewer) if reviewer else None, **terms)


class FirstAnswer(Reviewed):
    answer = serializers.CharField(allow_blank=True, help_text='A raw answer, such as "B".')


class ReviewDecision(Reviewed):
    outcome = serializers.ChoiceField([Outcome.APPROVED.value, Outcome.CHANGES_REQUESTED.value])
    confirmed = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="Entries of the checklist."
    )
    note = serializers.CharField(default="", allow_blank=True)


class NewComment(serializers.Serializer):
    text = serializers.CharField(help_text="@name mentions a person.")
    thread = serializers.IntegerField(default=None, help_text="The thread to reply to.")


class Resolving(serializers.Serializer):
    resolved = serializers.BooleanField()


@extend_schema(tags=["review"])
class ReviewView(BankView):
    serializer_class = DossierShape
    read_needs = Can.ENTER

    @property
    def item_version(self) -> ItemVersion:
        return reach_version(self.actor, self.bank, self.kwargs["id"])

    def dossier(self, version: ItemVersion, status: int = 200) -> Response:
        return Response(DossierShape(dossier_of(self.actor, version.item.latest)).data, status)


class Review(ReviewView):
    def get(self, request: Request, bank: str, id: str) -> Response:
        """The item's latest version with its stage, checklist, assignments and comments."""
        return self.dossier(self.item_version)


class Send(ReviewView):
    write_needs = Can.WRITE

    @extend_schema(request=Sending)
    def post(self, request: Request, bank: str, id: str) -> Response:
        """Send a draft for review, or assign a reviewer to it."""
        version, given = self.item_version, self.given(Sending)
        sent = [(version, given.pop("revision"))]
        assigning.send_for_review(self.actor, self.bank, sent, _appointment(**given))
        return self.dossier(version)


@extend_schema(tags=["review"], responses={204: None})
class ManyView(BankView):
    def reviewed(self, items: list[dict[str, Any]]) -> approval.Reviewed:
        ids = [item["id"] for item in items]
        versions = find_versions(self.bank, ids)
        if len(versions) < len(ids):
            raise Refusal(_("Name each item once."))
        return [(version, item["revision"]) for version, item in zip(versions, items, strict=True)]


class SendMany(ManyView):
    serializer_class = SendingItems
    write_needs = Can.WRITE

    def post(self, request: Request, bank: str) -> Response:
        """Send all of these drafts for review, or none."""
        given = self.given(SendingItems)
        sent = self.reviewed(given.pop("items"))
        assigning.send_for_review(self.actor, self.bank, sent, _appointment(**given))
        return Response(status=204)


class ApproveMany(ManyView):
    serializer_class = ReviewedItems
    write_needs = Can.REVIEW

    def post(self, request: Request, bank: str) -> Response:
        """Approve all of these versions, or none if one has changed since you read it."""
        approval.approve(self.actor, self.bank, self.reviewed(self.given(ReviewedItems)["items"]))
        return Response(status=204)


class Answer(ReviewView):
    write_needs = Can.DECIDE

    @extend_schema(request=FirstAnswer)
    def post(self, request: Request, bank: str, id: str) -> Response:
        """Give your own answer, which opens the key to you."""
        version = self.item_version
        deciding.answer_first(self.actor, version, **self.given(FirstAnswer))
        return self.dossier(version)


class Decide(ReviewView):
    write_needs = Can.DECIDE

    @extend_schema(request=ReviewDecision)
    def post(self, request: Request, bank: str, id: str) -> Response:
        """Approve the version or ask for changes, unless it has changed since you read it."""
        version, given = self.item_version, self.given(ReviewDecision)
        approve = given.pop("outcome") == Outcome.APPROVED
        deciding.decide(self.actor, version, approve=approve, **given)
        return self.dossier(version)


class Comments(ReviewView):
    write_needs = Can.COMMENT

    @extend_schema(request=NewComment, responses={201: DossierShape})
    def post(self, request: Request, bank: str, id: str) -> Response:
        """Start a thread, or reply to one."""
        version, given = self.item_version, self.given(NewComment)
        pk = given["thread"]
        thread = None if pk is None else comments.find_thread(version.item, pk)
        comments.comment(self.actor, version.item, given["text"], thread)
        return self.dossier(version, 201)


class Thread(ReviewView):
    write_needs = Can.COMMENT

    @extend_schema(request=Resolving)
    def put(self, request: Request, bank: str, id: str, thread: int) -> Response:
        """Resolve a thread, or reopen it."""
        version = self.item_version
        first = comments.find_thread(version.item, thread)
        comments.resolve(self.actor, first, **self.given(Resolving))
        return self.dossier(version)


urlpatterns = [
    path("review/send/", SendMany.as_view()),
    path("review/approve/", ApproveMany.as_view()),
    path("items/<str:id>/review/", Review.as_view()),
    path("items/<str:id>/review/send/", Send.as_view()),
    path("items/<str:id>/review/answer/", Answer.as_view()),
    path("items/<str:id>/review/decide/", Decide.as_view()),
    path("items/<str:id>/comments/", Comments.as_view()),
    path("items/<str:id>/comments/<int:thread>/", Thread.as_view()),
]
