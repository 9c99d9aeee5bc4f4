"""Whether a document's file says what the project has already, as an export of its work does."""

from django.db.models import Q

from annotator.annotations.content import contents_of
from annotator.annotations.fields import filled_from
from annotator.annotations.models import AnnotationSet, SetKind
from annotator.corpus.models import Project
from annotator.formats.brat.details import details_of
from annotator.formats.document_fields import fields_record
from annotator.formats.records import Incoming, Outgoing
from annotator.formats.spelled_ann import AnnWriter
from annotator.projects.description import scheme_of
from annotator.projects.metadata import metadata_of
from annotator.transfer.loading.loaded_types import DetailNames


def has_fields(document: Incoming) -> bool:
    details = document.annotations.details if document.annotations else ()
    return any(x.kind in ("field", "field_link") for x in details)


def is_stored_work(project: Project, document: Incoming) -> bool:
    """Compare it with the reference and with what was loaded, all in today's spellings."""
    stored, read = project.documents.filter(name=document.name).first(), document.annotations
    if stored is None or read is None:
        return False
    writer = AnnWriter(scheme_of(project))
    filled = filled_from(metadata_of(project, [stored.pk])[stored.pk], project.field_types.all())
    bare = Outgoing("", document.text, stored.ann, (), {}, "", "", filled=filled)

    def said(work: Outgoing) -> tuple[object, ...]:
        lines, event_ids = writer.write(work)
        fields = fields_record(work, event_ids)
        return (
            {(x.id, x.type, x.fragments) for x in lines if x.kind == "T"},
            set(details_of(lines)),
            fields.get("fields"),
            {tuple(x.values()) for x in fields.get("field_links", ())},
        )

    details = DetailNames(project).details_of(read)
    brought = said(bare._replace(ann=read.ann, mentions=read.mentions, details=details))
    sets = AnnotationSet.objects.filter(
        Q(is_reference=True) | Q(kind=SetKind.LOADED), document=stored
    )
    return any(
        said(bare._replace(mentions=mentions, details=details)) == brought
        for mentions, details in contents_of(list(sets))
    )
