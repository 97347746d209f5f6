from django.urls import include, path

from itembank.pages import (
    accounts,
    analyses,
    attributes,
    banks,
    bulk,
    drift,
    editor,
    finding,
    framework,
    imports,
    inserting,
    items,
    jobs,
    maintenance,
    notices,
    planning,
    pools,
    queues,
    responses,
    reviewing,
    reviews,
    rights,
    runs,
    simulations,
    stimuli,
    trial,
    versions,
)

SUBJECTS = [analyses, runs, drift, maintenance, items, imports, reviews, responses, pools, jobs]
SUBJECTS += [editor, inserting, stimuli, versions]
SUBJECTS += [queues, reviewing, rights]
SUBJECTS += [attributes, bulk, finding, framework, planning]
SUBJECTS += [simulations, trial]

urlpatterns = [
    *accounts.urlpatterns,
    *banks.urlpatterns,
    *notices.urlpatterns,
    *(path("banks/<slug:bank>/", include(subject.urlpatterns)) for subject in SUBJECTS),
]
