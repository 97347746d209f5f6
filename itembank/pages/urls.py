from django.urls import include, path

from itembank.pages import (
    accounts,
    analyses,
    banks,
    drift,
    imports,
    items,
    jobs,
    maintenance,
    notices,
    pools,
    responses,
    reviews,
    runs,
)

SUBJECTS = [analyses, runs, drift, maintenance, items, imports, reviews, responses, pools, jobs]

urlpatterns = [
    *accounts.urlpatterns,
    *banks.urlpatterns,
    *notices.urlpatterns,
    *(path("banks/<slug:bank>/", include(subject.urlpatterns)) for subject in SUBJECTS),
]
