from django.urls import include, path

from itembank.pages import (
    accounts,
    administration,
    analyses,
    attributes,
    bank_settings,
    banks,
    bulk,
    designs,
    drift,
    editor,
    erasure,
    finding,
    framework,
    health,
    imports,
    inserting,
    items,
    jobs,
    licences,
    maintenance,
    notices,
    planning,
    pools,
    queues,
    releases,
    responses,
    reviewing,
    reviews,
    rights,
    runs,
    signing_in,
    simulations,
    stimuli,
    trial,
    versions,
)

SUBJECTS = [analyses, runs, drift, maintenance, items, imports, reviews, responses, pools, jobs]
SUBJECTS += [editor, inserting, stimuli, versions]
SUBJECTS += [queues, reviewing, rights, licences]
SUBJECTS += [attributes, bulk, finding, framework, planning]
SUBJECTS += [simulations, trial]
SUBJECTS += [releases, designs]
SUBJECTS += [bank_settings, erasure]

urlpatterns = [
    *accounts.urlpatterns,
    *administration.urlpatterns,
    *signing_in.urlpatterns,
    *banks.urlpatterns,
    *health.urlpatterns,
    *notices.urlpatterns,
    *(path("banks/<slug:bank>/", include(subject.urlpatterns)) for subject in SUBJECTS),
]
