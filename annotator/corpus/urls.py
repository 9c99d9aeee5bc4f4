"""API routes for projects, documents, loading and export."""

from django.urls import include, path

from annotator.corpus.api import documents, exporting, labels, loading, metadata, projects

in_project = [
    path("", projects.OneProjectView.as_view()),
    path("deletion/", projects.DeletionView.as_view()),
    path("labels/", labels.LabelsView.as_view()),
    path("labels/<int:label_id>/", labels.OneLabelView.as_view()),
    path("labels/<int:label_id>/merge/", labels.MergeView.as_view()),
    path("attributes/", labels.AttributesView.as_view()),
    path("documents/", documents.DocumentsView.as_view()),
    path("metadata/", metadata.MetadataView.as_view()),
    path("identifier-columns/", metadata.IdentifierColumnsView.as_view()),
    path("uploads/", loading.UploadsView.as_view()),
    path("uploads/<uuid:upload_id>/", loading.OneUploadView.as_view()),
    path("uploads/<uuid:upload_id>/files/", loading.FilesView.as_view()),
    path("uploads/<uuid:upload_id>/load/", loading.LoadView.as_view()),
    path("jobs/<int:job_id>/report/", loading.ReportView.as_view()),
    path("jobs/<int:job_id>/report/csv/", loading.ReportFileView.as_view()),
    path("export/", exporting.ExportView.as_view()),
]
urlpatterns = [
    path("projects/", projects.ProjectsView.as_view()),
    path("projects/<int:project_id>/", include(in_project)),
]
