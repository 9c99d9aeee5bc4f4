"""The routes of a project's scheme."""

from django.urls import path

from annotator.api.projects import labels

urlpatterns = [
    path("labels/", labels.LabelsView.as_view()),
    path("labels/<int:label_id>/", labels.OneLabelView.as_view()),
    path("labels/<int:label_id>/merge/", labels.MergeView.as_view()),
    path("attributes/", labels.AttributesView.as_view()),
]
