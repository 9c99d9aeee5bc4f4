"""Several people's work on one text, as the readers of other tools' files yield it."""

from annotator.formats.records import Annotations, FileMention, Incoming
from annotator.transfer.loading.loader import Loader
from annotator.transfer.loading.report import Report

TEXT = "muscle pain and fatigue, rash, itch"


def reading(reader, *words, name="a", text=TEXT, label="ADR", details=(), **fields):
    spans = [(text.index(x), text.index(x) + len(x)) for x in words]
    mentions = [FileMention(f"T{n}", label, (span,)) for n, span in enumerate(spans, start=1)]
    work = Annotations("", mentions, set(), len(mentions) + 1, details=list(details))
    return Incoming(f"{reader or 'agreed'}.jsonl", name, text, work, reader=reader, **fields)


class _KeptReport(Report):
    def flush(self):
        self.said += [(outcome, message) for outcome, _, _, message in self._rows]
        super().flush()


def load(project, *items, accepted=True, **options):
    """Return the report's summary, with its rows as `said`."""
    report = _KeptReport(None)
    report.said = []
    Loader(project=project, report=report, accepted=accepted, **options).load(items)
    return report.summary() | {"said": report.said}
