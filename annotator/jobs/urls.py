"""API routes for jobs."""

from django.urls import path

from annotator.jobs import api

urlpatterns = [
    path("projects/<int:project_id>/jobs/<int:job_id>/", api.JobView.as_view()),
    path("projects/<int:project_id>/jobs/<int:job_id>/cancel/", api.CancelView.as_view()),
]
