"""API routes for finding."""

from django.urls import include, path

from annotator.finding import api

in_project = [
    path("matches/", api.MatchesView.as_view()),
    path("labellings/", api.LabellingsView.as_view()),
    path("labellings/<uuid:labelling_id>/undo/", api.UndoView.as_view()),
    path("flags/", api.FlagsView.as_view()),
]
urlpatterns = [path("projects/<int:project_id>/", include(in_project))]
