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

SUBJECTS = [
    *(banks, planning, jobs),
    *(items, finding, writing, stimuli, imports),
    *(reviews, reviewing, queues, rights),
    *(designs, erasure, analyses, runs, drift),
    *(simulations, pools, releases),
]

urlpatterns = [
    path("", render, {"template_name": "api/docs.html"}, name="api-docs"),
    path("schema/", SpectacularJSONAPIView.as_view(), name="api-schema"),
    *administration.urlpatterns,
    path("banks/", banks.Banks.as_view()),
    *(path("banks/<slug:bank>/", include(subject.urlpatterns)) for subject in SUBJECTS),
]
