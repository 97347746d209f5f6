from django.urls import include, path

from itembank.pages import accounts, banks, imports, items, jobs, pools, responses, reviews

SUBJECTS = [items, imports, reviews, responses, pools, jobs]

urlpatterns = [
    *accounts.urlpatterns,
    *banks.urlpatterns,
    *(path("banks/<slug:bank>/", include(subject.urlpatterns)) for subject in SUBJECTS),
]
