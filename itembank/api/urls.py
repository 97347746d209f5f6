from django.shortcuts import render
from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView

from itembank.api import (
    administration,
    analyses,
    banks,
    designs,
    drift,
    erasure,
    finding,
    imports,
    items,
    jobs,
    planning,
    pools,
    queues,
    releases,
    reviewing,
    reviews,
    rights,
    runs,
    simulations,
    stimuli,
    writing,
)

SUBJECTS = [analyses, runs, drift, banks, items, imports, reviews, pools, jobs]
SUBJECTS += [stimuli, writing]
SUBJECTS += [queues, reviewing, rights]
SUBJECTS += [finding, planning]
SUBJECTS += [simulations]
SUBJECTS += [erasure]
SUBJECTS += [releases, designs]

urlpatterns = [
    path("", render, {"template_name": "api/docs.html"}, name="api-docs"),
    path("schema/", SpectacularJSONAPIView.as_view(), name="api-schema"),
    *administration.urlpatterns,
    path("banks/", banks.Banks.as_view()),
    *(path("banks/<slug:bank>/", include(subject.urlpatterns)) for subject in SUBJECTS),
]
