"""API routes for learning."""

from django.urls import include, path

from annotator.learning.api import progress, queue, second_look, state, triggers, unread, versions

in_learning = [
    path("", state.LearningView.as_view()),
    path("settings/", state.ModelSettingsView.as_view()),
    path("train/", state.TrainView.as_view()),
    path("preannotate/", state.PreannotateView.as_view()),
    path("unread/", unread.UnreadView.as_view()),
    path("triggers/", triggers.TriggersView.as_view()),
    path("versions/", versions.VersionsView.as_view()),
    path("versions/<int:number>/use/", versions.UseView.as_view()),
    path("versions/<int:number>/file/", versions.FileView.as_view()),
    path("import/", versions.ImportView.as_view()),
    path("queue/", queue.QueueSettingsView.as_view()),
    path("progress/", progress.ProgressView.as_view()),
    path("second-look/", second_look.SecondLookView.as_view()),
    path("second-look/<int:dispute_id>/", second_look.DisputeView.as_view()),
]
urlpatterns = [
    path("projects/<int:project_id>/learning/", include(in_learning)),
    path("projects/<int:project_id>/next/", queue.NextView.as_view()),
]
