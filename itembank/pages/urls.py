from django.urls import include, path

from itembank.pages import (
    accounts,
    analyses,
    banks,
    drift,
    editor,
    imports,
    inserting,
    items,
    jobs,
    maintenance,
    notices,
    pools,
    queues,
    responses,
    reviewing,
    reviews,
    rights,
    runs,
    stimuli,
    versions,
)

SUBJECTS = [analyses, runs, drift, maintenance, items, imports, reviews, responses, pools, jobs]
SUBJECTS += [editor, inserting, stimuli, versions]
SUBJECTS += [queues, reviewing, rights]

urlpatterns = [
    *accounts.urlpatterns,
    *banks.urlpatterns,
    *notices.urlpatterns,
    *(path("banks/<slug:bank>/", include(subject.urlpatterns)) for subject in SUBJECTS),
]
