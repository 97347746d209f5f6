from django.http import FileResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from itembank.api.base import BINARY, FILE, BankView, download
from itembank.api.items import ItemView
from itembank.api.shapes.items import RightsShape, describe_item
from itembank.api.shapes.rights import ConcernShape, EvidenceShape, LicenceShape, MediaRightsShape
from itembank.banks.permissions import Can
from itembank.items.lookup import find_versions
from itembank.items.media import find_media
from itembank.items.rights import evidence, origin, terms, usability


class NewRights(RightsShape):
    """Terms that equal those of one of the bank's licences are that licence."""

    source = serializers.CharField(default="", allow_blank=True)  # type: ignore[assignment]

    class Meta(RightsShape.Meta):
        fields = ["source", *RightsShape.Meta.fields]


class ChangedLicence(RightsShape):
    revision = serializers.IntegerField(help_text="The revision that you read.")

    class Meta(RightsShape.Meta):
        fields = ["revision", *RightsShape.Meta.fields]


class LicensedItems(serializers.Serializer):
    items = serializers.ListField(child=serializers.CharField(), min_length=1)


class EvidenceUpload(serializers.Serializer):
    file = serializers.FileField(help_text=f"Up to {evidence.MAX_MEGABYTES} MB.")


class Origin(serializers.Serializer):
    origin = serializers.DictField(
        child=serializers.CharField(allow_blank=True), help_text=", ".join(origin.FACTS)
    )


@extend_schema(tags=["rights"])
class RightsView(BankView):
    serializer_class: type[serializers.Serializer] = LicenceShape

    def licence(self, pk: int, status: int = 200) -> Response:
        found = terms.find_rights(self.bank, pk)
        return Response(LicenceShape(terms.licences(self.bank).get(pk=found.pk)).data, status)


class Concerns(RightsView):
    @extend_schema(responses=ConcernShape(many=True))
    def get(self, request: Request, bank: str) -> Response:
        """Rights that are unclear, expired or ending soon. `count` counts the items."""
        return self.listing(
            usability.in_doubt(self.bank),
            lambda page: ConcernShape(usability.concerns_of(self.bank, page), many=True).data,
        )


class Licences(RightsView):
    @extend_schema(responses=LicenceShape(many=True))
    def get(self, request: Request, bank: str) -> Response:
        """The terms that items and pictures share."""
        return self.listing(terms.licences(self.bank))

    @extend_schema(request=RightsShape, responses={201: LicenceShape})
    def post(self, request: Request, bank: str) -> Response:
        """Record a licence."""
        given = terms.Terms(**self.given(RightsShape))
        return self.licence(terms.add_licence(self.actor, self.bank, given).pk, 201)


class OneLicence(RightsView):
    def get(self, request: Request, bank: str, pk: int) -> Response:
        """One licence."""
        return self.licence(pk)

    @extend_schema(request=ChangedLicence)
    def put(self, request: Request, bank: str, pk: int) -> Response:
        """Replace the terms for everything that shares them. No release changes."""
        rights, given = terms.find_rights(self.bank, pk), self.given(ChangedLicence)
        revision = given.pop("revision")
        terms.edit_licence(self.actor, rights, terms.Terms(**given), revision=revision)
        return self.licence(pk)


class LicenceItems(RightsView):
    @extend_schema(request=LicensedItems)
    def post(self, request: Request, bank: str, pk: int) -> Response:
        """Give items this licence. Each keeps its source."""
        rights = terms.find_rights(self.bank, pk)
        items = [each.item for each in find_versions(self.bank, self.given(LicensedItems)["items"])]
        terms.set_rights(self.actor, self.bank, items, None, rights)
        return self.licence(pk)


class EvidenceFiles(RightsView):
    serializer_class = EvidenceShape
    read_needs = Can.MAINTAIN

    @extend_schema(responses=EvidenceShape(many=True))
    def get(self, request: Request, bank: str, pk: int) -> Response:
        """The files that prove a licence."""
        return self.listing(terms.find_rights(self.bank, pk).files.all())

    @extend_schema(request=EvidenceUpload, responses={201: EvidenceShape})
    def post(self, request: Request, bank: str, pk: int) -> Response:
        """Keep a file as evidence."""
        rights, upload = terms.find_rights(self.bank, pk), self.given(EvidenceUpload)["file"]
        return Response(EvidenceShape(evidence.add_evidence(self.actor, rights, upload)).data, 201)


class OneEvidenceFile(RightsView):
    read_needs = Can.MAINTAIN

    @extend_schema(responses=FILE)
    def get(self, request: Request, bank: str, pk: int) -> FileResponse:
        """Download it. The audit trail records that."""
        file = evidence.find_evidence(self.bank, pk)
        return download(file.name, evidence.read_evidence(self.actor, file), BINARY)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, bank: str, pk: int) -> Response:
        """Delete it."""
        evidence.remove_evidence(self.actor, evidence.find_evidence(self.bank, pk))
        return Response(status=204)


class MediaRights(RightsView):
    serializer_class = MediaRightsShape

    def get(self, request: Request, bank: str, name: str) -> Response:
        """The source and rights of one picture or recording."""
        return Response(MediaRightsShape(find_media(self.bank, name)).data)

    @extend_schema(request=NewRights)
    def put(self, request: Request, bank: str, name: str) -> Response:
        """Replace them. They hold in every item that shows the file."""
        media, given = find_media(self.bank, name), self.given(NewRights)
        source = given.pop("source")
        terms.set_media_rights(self.actor, media, source, terms.Terms(**given))
        return Response(MediaRightsShape(media).data)


class ItemRights(ItemView):
    @extend_schema(request=NewRights)
    def put(self, request: Request, bank: str, id: str) -> Response:
        """Replace the item's source and rights."""
        item, given = self.item_version.item, self.given(NewRights)
        source = given.pop("source")
        terms.set_rights(self.actor, self.bank, [item], source, terms.Terms(**given))
        return Response(describe_item(self.item_version))


class ItemOrigin(ItemView):
    write_needs = Can.WRITE

    @extend_schema(request=Origin)
    def put(self, request: Request, bank: str, id: str) -> Response:
        """Change the given facts about a recycled item's origin. An empty one is removed."""
        origin.set_origin(self.actor, self.item_version.item, self.given(Origin)["origin"])
        return Response(describe_item(self.item_version))


urlpatterns = [
    path("rights/", Concerns.as_view()),
    path("licences/", Licences.as_view()),
    path("licences/<int:pk>/", OneLicence.as_view()),
    path("licences/<int:pk>/items/", LicenceItems.as_view()),
    path("licences/<int:pk>/evidence/", EvidenceFiles.as_view()),
    path("evidence/<int:pk>/", OneEvidenceFile.as_view()),
    path("media/<str:name>/rights/", MediaRights.as_view()),
    path("items/<str:id>/rights/", ItemRights.as_view()),
    path("items/<str:id>/origin/", ItemOrigin.as_view()),
]
