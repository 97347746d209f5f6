from django.urls import path

from exports import api, pages

ROUTE = "banks/<slug:bank>/releases/<str:name>/exports/<slug:format_name>/"

urlpatterns = [
    path(ROUTE, pages.export, name="export"),
    path("api/" + ROUTE, api.Export.as_view()),
    path("api/delivery/<slug:format_name>/", api.Delivery.as_view(), name="delivery"),
]
