"""What the editor's pages can do: media, hints, copies, templates, history and restoring."""

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from itembank.api.items import ItemView
from itembank.api.shapes.items import ItemDetailShape, ParametersShape, describe_item
from itembank.banks.permissions import Can
from itembank.imports.uploads import upload
from itembank.items import markup, saves, starters
from itembank.items.comparison import compare
from itembank.items.lookup import find_version
from itembank.items.sheets import Sheet
from itembank.items.versions import Draft
from itembank.loop.advice import advise
from itembank.loop.history import history_of
from itembank.reviews.access import reach_with_key


class MediaUpload(serializers.Serializer):
    file = serializers.FileField()


class StoredMedia(serializers.Serializer):
    src = serializers.CharField(help_text="For the `src` attribute in content.")
    tag = serializers.CharField(help_text="img, audio or video.")


class HintShape(serializers.Serializer):
    kind = serializers.CharField()
    text = serializers.CharField()
    about = serializers.CharField(allow_null=True)


class SaveShape(serializers.Serializer):
    name = serializers.CharField(source="save")
    user = serializers.CharField(source="save.user", allow_null=True)
    at = serializers.DateTimeField(source="save.at")
    imported = serializers.BooleanField(source="save.imported")
    changed = serializers.ListField(child=serializers.CharField())


class UseShape(serializers.Serializer):
    batch = serializers.CharField()
    responses = serializers.IntegerField()


class ChapterShape(serializers.Serializer):
    id = serializers.CharField(source="version")
    status = serializers.CharField(source="version.status")
    key_correction = serializers.BooleanField(source="version.is_key_correction")
    parameters = ParametersShape(source="record", allow_null=True)
    releases = serializers.ListField(child=serializers.CharField())
    batches = UseShape(many=True)
    saves = SaveShape(source="steps", many=True)


class DifferenceShape(serializers.Serializer):
    part = serializers.CharField(source="label")
    before = serializers.CharField()
    after = serializers.CharField()


class Restoring(serializers.Serializer):
    to = serializers.CharField(help_text="A save, such as M0011111@3, or a version's ID.")
    revision = serializers.IntegerField(help_text="The revision that you read.")


class Copying(serializers.Serializer):
    enemies = serializers.BooleanField(default=True, help_text="Keep the two out of one test.")


class TemplateShape(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField()
    item = serializers.CharField(source="model.version")


class WritingView(ItemView):
    write_needs = Can.WRITE


class Upload(WritingView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=MediaUpload, responses={201: StoredMedia})
    def post(self, request: Request, bank: str) -> Response:
        """Store a picture (up to 25 MB), a sound (50 MB) or a video (200 MB)."""
        name = upload(self.actor, self.bank, self.given(MediaUpload)["file"])
        return Response({"src": f"media/{name}", "tag": markup.tag_for(name)}, status=201)


class Hints(WritingView):
    pagination_class = None

    @extend_schema(responses=HintShape(many=True))
    def get(self, request: Request, bank: str, id: str) -> Response:
        """What the editor would point out in this version."""
        version = self.item_version
        hints = advise(self.bank, Sheet.of(saves.last_save(version).snapshot), version.item)
        return Response(HintShape(hints, many=True).data)


class History(WritingView):
    pagination_class = None

    @extend_schema(responses=ChapterShape(many=True))
    def get(self, request: Request, bank: str, id: str) -> Response:
        """Each version of the item with its saves, releases and batches, the newest first."""
        return Response(ChapterShape(history_of(self.item_version.item), many=True).data)


class Comparison(WritingView):
    read_needs = Can.ENTER
    pagination_class = None

    @extend_schema(
        parameters=[OpenApiParameter(name, description="Such as M0011111@3.") for name in "ab"],
        responses=DifferenceShape(many=True),
    )
    def get(self, request: Request, bank: str, id: str) -> Response:
        """The parts that differ between two saves: by default this version and the one before."""
        pair = saves.find_pair(reach_with_key(self.actor, self.bank, id), request.query_params)
        parts = compare(self.bank, *(Sheet.of(save.snapshot) for save in pair))
        return Response(DifferenceShape([p for p in parts if p.changed], many=True).data)


class Restore(WritingView):
    @extend_schema(request=Restoring)
    def post(self, request: Request, bank: str, id: str) -> Response:
        """Make an earlier text the item's draft."""
        version, given = self.item_version, self.given(Restoring)
        seen = saves.find_save(version.item, f"{version}@{given['revision']}")
        restored = saves.restore(self.actor, saves.find_save(version.item, given["to"]), seen)
        return Response(describe_item(restored))


class Copy(WritingView):
    @extend_schema(request=Copying, responses={201: ItemDetailShape})
    def post(self, request: Request, bank: str, id: str) -> Response:
        """Start a new item with this version's text, source and rights."""
        model, enemies = self.item_version, self.given(Copying)["enemies"]
        copy = starters.create_from(self.actor, model, Draft.of(model), enemies=enemies)
        return Response(describe_item(copy), status=201)


class Templates(WritingView):
    serializer_class = TemplateShape  # type: ignore[assignment]

    @extend_schema(responses=TemplateShape(many=True))
    def get(self, request: Request, bank: str) -> Response:
        """The items that the bank offers as starting points."""
        return self.listing(self.bank.templates.select_related("model__version"))

    @extend_schema(responses={201: TemplateShape})
    def post(self, request: Request, bank: str) -> Response:
        """Offer an item as a template."""
        given = self.given(TemplateShape)
        version = find_version(self.bank, given["model"]["version"])
        template = starters.add_template(self.actor, version, given["name"])
        return Response(TemplateShape(template).data, status=201)


class OneTemplate(WritingView):
    def delete(self, request: Request, bank: str, pk: int) -> Response:
        """Stop offering the template. Its item stays."""
        template = get_object_or_404(self.bank.templates, pk=pk)
        starters.remove_template(self.actor, self.bank, template)
        return Response(status=204)


urlpatterns = [
    path("media/", Upload.as_view()),
    path("items/<str:id>/hints/", Hints.as_view()),
    path("items/<str:id>/history/", History.as_view()),
    path("items/<str:id>/compare/", Comparison.as_view()),
    path("items/<str:id>/restore/", Restore.as_view()),
    path("items/<str:id>/copy/", Copy.as_view()),
    path("templates/", Templates.as_view()),
    path("templates/<int:pk>/", OneTemplate.as_view()),
]
