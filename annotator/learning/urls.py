"""API routes for learning."""

from django.urls import include, path

from annotator.learning.api import state, triggers, versions

in_learning = [
    path("", state.LearningView.as_view()),
    path("settings/", state.ModelSettingsView.as_view()),
    path("train/", state.TrainView.as_view()),
    path("preannotate/", state.PreannotateView.as_view()),
    path("triggers/", triggers.TriggersView.as_view()),
    path("versions/", versions.VersionsView.as_view()),
    path("versions/<int:number>/use/", versions.UseView.as_view()),
]
urlpatterns = [path("projects/<int:project_id>/learning/", include(in_learning))]
