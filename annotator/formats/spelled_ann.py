"""A document's annotations as the lines of an .ann, spelled as its project's scheme has it."""

from annotator.formats.brat.ann_writer import Written, write_ann
from annotator.formats.brat.conf_reader import declared_relation_roles
from annotator.formats.brat.lines import as_text
from annotator.formats.records import Outgoing
from annotator.formats.renaming import to_brat
from annotator.formats.scheme import Scheme


class AnnWriter:
    def __init__(self, scheme: Scheme) -> None:
        self._spellings = to_brat(scheme)
        self._event_labels = {label.spelled for label in scheme.labels if label.is_event}
        roles = declared_relation_roles(scheme.conf_files).items()
        self._roles = {self._spellings("relation", name): own for name, own in roles}

    def write(self, document: Outgoing) -> Written:
        return write_ann(
            document.ann,
            document.text,
            document.mentions,
            document.details,
            event_labels=self._event_labels,
            roles=self._roles,
            spellings=self._spellings,
        )

    def ann_of(self, document: Outgoing) -> str:
        return as_text(self.write(document).lines)
