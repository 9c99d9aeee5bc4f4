"""The routes under /api/v1/."""

from django.urls import URLPattern, URLResolver, include, path

from annotator.annotations.models import BulkKind
from annotator.api import assignment, audit, jobs
from annotator.api.coding import bindings, branches, proposals, review, used
from annotator.api.comparison import comparisons
from annotator.api.editing import bulk
from annotator.api.editing import documents as editing
from annotator.api.editing.conventions import ConventionsView
from annotator.api.editing.suggested_details import SuggestedDetailsView
from annotator.api.learning import (
    label_errors,
    predictions,
    progress,
    queue,
    state,
    triggers,
    unread,
    versions,
)
from annotator.api.projects import (
    deleting,
    documents,
    guideline,
    metadata,
    place,
    projects,
    renaming,
)
from annotator.api.results import tables
from annotator.api.review import adjudication
from annotator.api.search import matches, mentions
from annotator.api.team import account, members, people
from annotator.api.terminology import concepts, expressions
from annotator.api.terminology import loading as terminologies
from annotator.api.transfer import exporting, loading, past_loads

in_learning = [
    path("", state.LearningView.as_view()),
    path("settings/", state.ModelSettingsView.as_view()),
    path("train/", state.TrainView.as_view()),
    path("preannotate/", state.PreannotateView.as_view()),
    path("predictions/", predictions.PredictionsView.as_view()),
    path("unread/", unread.UnreadView.as_view()),
    path("triggers/", triggers.TriggersView.as_view()),
    path("versions/", versions.VersionsView.as_view()),
    path("versions/<int:number>/use/", versions.UseView.as_view()),
    path("versions/<int:number>/file/", versions.FileView.as_view()),
    path("import/", versions.ImportView.as_view()),
    path("queue/", queue.QueueSettingsView.as_view()),
    path("progress/", progress.ProgressView.as_view()),
    path("second-look/", label_errors.SecondLookView.as_view()),
    path("second-look/<int:dispute_id>/", label_errors.LabelErrorView.as_view()),
]
in_terminologies = [
    path("", terminologies.TerminologiesView.as_view()),
    path("files/", terminologies.FilesView.as_view()),
    path("preview/", terminologies.PreviewView.as_view()),
    path("servers/", terminologies.ServersView.as_view()),
    path("loads/<int:load_id>/cancel/", terminologies.CancelView.as_view()),
    path("<int:terminology_id>/", terminologies.OneTerminologyView.as_view()),
    path("<int:terminology_id>/search/", concepts.SearchView.as_view()),
    path("<int:terminology_id>/branches/", concepts.BranchesView.as_view()),
    path("<int:terminology_id>/concept/", concepts.ConceptView.as_view()),
    path("<int:terminology_id>/expression/", expressions.ExpressionView.as_view()),
    path("<int:terminology_id>/attributes/", expressions.AttributesView.as_view()),
    path("<int:terminology_id>/values/", expressions.ValuesView.as_view()),
]
in_project: list[URLPattern | URLResolver] = [
    path("", projects.OneProjectView.as_view()),
    path("merge/", projects.MergeView.as_view()),
    path("deletion/", projects.DeletionView.as_view()),
    path("", include("annotator.api.scheme.urls")),
    path("documents/", documents.DocumentsView.as_view()),
    path("documents/deletion/", deleting.DocumentsDeletionView.as_view()),
    path("documents/<int:document_id>/name/", renaming.DocumentNameView.as_view()),
    path("documents/<int:document_id>/place/", place.PlaceView.as_view()),
    path("completion/", place.CompletionView.as_view()),
    path("guideline/versions/", guideline.VersionsView.as_view()),
    path("guideline/versions/<int:number>/", guideline.OneVersionView.as_view()),
    path("guideline/preview/", guideline.PreviewView.as_view()),
    path("metadata/", metadata.MetadataView.as_view()),
    path("identifier-columns/", metadata.IdentifierColumnsView.as_view()),
    path("loads/", past_loads.LoadsView.as_view()),
    path("loads/<int:job_id>/undo/", past_loads.UnloadingView.as_view()),
    path("uploads/", loading.UploadsView.as_view()),
    path("uploads/<uuid:upload_id>/", loading.OneUploadView.as_view()),
    path("uploads/<uuid:upload_id>/files/", loading.FilesView.as_view()),
    path("uploads/<uuid:upload_id>/load/", loading.LoadView.as_view()),
    path("jobs/<int:job_id>/report/", loading.ReportView.as_view()),
    path("jobs/<int:job_id>/report/csv/", loading.ReportFileView.as_view()),
    path("export/", exporting.ExportView.as_view()),
    path("export/leftovers/", exporting.LeftoversView.as_view()),
    path("export/preparation/", exporting.PreparationView.as_view()),
    path("documents/<int:document_id>/", editing.DocumentView.as_view()),
    path("documents/<int:document_id>/edits/", editing.EditsView.as_view()),
    path("documents/<int:document_id>/suggested-details/", SuggestedDetailsView.as_view()),
    path("documents/<int:document_id>/conventions/", ConventionsView.as_view()),
    path("documents/<int:document_id>/history/", editing.HistoryView.as_view()),
    path("assignments/", assignment.AssignmentsView.as_view()),
    path("doubling/", assignment.DoublingView.as_view()),
    path("agreement/", adjudication.AgreementView.as_view()),
    path("disagreements/", adjudication.DisagreementsView.as_view()),
    path("disputed/", adjudication.DisputedView.as_view()),
    path("documents/<int:document_id>/adjudication/", adjudication.AdjudicationView.as_view()),
    path("documents/<int:document_id>/consequences/", adjudication.ConsequencesView.as_view()),
    path("documents/<int:document_id>/handover/", adjudication.HandoverView.as_view()),
    path("matches/", matches.MatchesView.as_view()),
    path("labellings/", matches.LabellingsView.as_view()),
    path("mention-search/", mentions.MentionSearchView.as_view()),
    path("changes/", mentions.ChangesView.as_view()),
    path("results/", tables.TableView.as_view()),
    path("results/sentences/", tables.SentencesView.as_view()),
    path("results/file/", tables.FileView.as_view()),
    path("results/gathering/", tables.GatheringView.as_view()),
    path("flags/", matches.FlagsView.as_view()),
    path("labels/<int:label_id>/bindings/", bindings.BindingsView.as_view()),
    path("bindings/<int:binding_id>/candidates/", bindings.CandidatesView.as_view()),
    path("bindings/<int:binding_id>/phrases/", review.PhrasesView.as_view()),
    path("bindings/<int:binding_id>/retired/", review.RetiredView.as_view()),
    path("bindings/<int:binding_id>/proposals/", proposals.ProposalsView.as_view()),
    path("bindings/<int:binding_id>/recodings/", review.RecodingsView.as_view()),
    path("terminologies/", used.UsedTerminologiesView.as_view()),
    path("outside-branches/", branches.OutsideBranchesView.as_view()),
    path("recodings/", bulk.BulkChangesView.as_view(kind=BulkKind.RECODING)),
    *(
        path(f"{kind}s/<uuid:change_id>/{below}", view.as_view(kind=kind))
        for kind in BulkKind
        for below, view in (("report/", bulk.BulkReportView), ("undo/", bulk.BulkUndoView))
    ),
    path("comparison/", comparisons.ComparisonView.as_view()),
    path("comparison/examples/", comparisons.ExamplesView.as_view()),
    path("comparison/file/", comparisons.FileView.as_view()),
    path("jobs/<int:job_id>/", jobs.JobView.as_view()),
    path("jobs/<int:job_id>/cancel/", jobs.CancelView.as_view()),
    path("audit/", audit.ProjectLogView.as_view()),
    path("audit/csv/", audit.ProjectLogFileView.as_view()),
    path("loaded-readers/", adjudication.LoadedReadersView.as_view()),
    path("members/", members.MembersView.as_view()),
    path("members/<int:user_id>/", members.OneMemberView.as_view()),
    path("learning/", include(in_learning)),
    path("next/", queue.NextView.as_view()),
]
urlpatterns = [
    path("projects/", projects.ProjectsView.as_view()),
    path("templates/", projects.TemplatesView.as_view()),
    path("projects/<int:project_id>/", include(in_project)),
    path("terminologies/", include(in_terminologies)),
    path("me/", account.MeView.as_view()),
    path("tokens/", account.TokensView.as_view()),
    path("tokens/<int:token_id>/", account.OneTokenView.as_view()),
    path("people/", people.PeopleView.as_view()),
    path("people/<int:user_id>/", people.PersonView.as_view()),
    path("people/<int:user_id>/reset/", people.ResetView.as_view()),
    path("invitations/", people.InvitationsView.as_view()),
    path("invitations/<int:invitation_id>/", people.OneInvitationView.as_view()),
    path("whole-audit/", audit.WholeLogView.as_view()),
    path("whole-audit/csv/", audit.WholeLogFileView.as_view()),
]
