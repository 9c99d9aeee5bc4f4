"""API routes for learning."""

from django.urls import path

from annotator.learning import api

urlpatterns = [
    path("projects/<int:project_id>/learning/", api.LearningView.as_view()),
    path("projects/<int:project_id>/learning/settings/", api.ModelSettingsView.as_view()),
    path("projects/<int:project_id>/learning/train/", api.TrainView.as_view()),
    path("projects/<int:project_id>/learning/preannotate/", api.PreannotateView.as_view()),
]
