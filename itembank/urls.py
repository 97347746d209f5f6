from django.urls import include, path

urlpatterns = [
    path("api/", include("itembank.api.urls")),
    path("", include("itembank.pages.urls")),
    path("", include("exports.urls")),
]
