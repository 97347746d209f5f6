from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from itembank.api.base import BankView
from itembank.api.shapes.jobs import JobShape, ListedJobShape
from itembank.banks.permissions import Can
from itembank.jobs import queue
from itembank.jobs.models import Job


@extend_schema(tags=["jobs"])
class JobView(BankView):
    serializer_class: type[ListedJobShape] = JobShape
    write_needs = Can.VIEW

    def job(self, pk: int) -> Job:
        return get_object_or_404(queue.visible_jobs(self.actor, self.bank), pk=pk)


class Jobs(JobView):
    serializer_class = ListedJobShape

    @extend_schema(responses=ListedJobShape(many=True))
    def get(self, request: Request, bank: str) -> Response:
        """Your jobs, or for a maintainer all of the bank's, newest first and without results."""
        return self.listing(queue.listed_jobs(self.actor, self.bank))


class OneJob(JobView):
    def get(self, request: Request, bank: str, pk: int) -> Response:
        """A job's progress and, once it has finished, its result or error."""
        return Response(JobShape(self.job(pk)).data)


class Cancel(JobView):
    @extend_schema(request=None)
    def post(self, request: Request, bank: str, pk: int) -> Response:
        """Stop a job. It then changes nothing."""
        queue.cancel(self.actor, self.job(pk))
        return Response(JobShape(self.job(pk)).data)


urlpatterns = [
    path("jobs/", Jobs.as_view()),
    path("jobs/<int:pk>/", OneJob.as_view()),
    path("jobs/<int:pk>/cancel/", Cancel.as_view()),
]
