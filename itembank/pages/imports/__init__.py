"""Importing items and responses, and exporting items to a deck."""

from django.urls import path

from itembank.pages.imports import decks, preview, reports, uploads

urlpatterns = [
    path("import/items/", uploads.import_items, name="import-items"),
    path("import/responses/", uploads.import_responses, name="import-responses"),
    path("import/examples/<str:name>", uploads.example_file, name="import-example"),
    path("import/<int:pk>/", preview.preview, name="import-preview"),
    path("import/<int:pk>/discard/", preview.discard, name="discard-import"),
    path("import/<int:pk>/media/<str:name>", preview.media, name="import-media"),
    path("jobs/<int:pk>/report/", reports.report, name="import-report"),
    path("jobs/<int:pk>/report.csv", reports.report_table, name="import-report-table"),
    path("deck/", decks.export_deck, name="export-deck"),
]
