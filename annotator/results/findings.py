"""The mentions that a table counts from: those of accepted work, or suggested ones."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from string import digits
from typing import NamedTuple, Protocol

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from annotator.annotations import models
from annotator.annotations.models import AnnotationSet, Mention
from annotator.corpus.models import AttributeType, Document, Project, Status
from annotator.database.columns import Numbers, number_columns, text_by_number
from annotator.database.rows import listed
from annotator.formats.records import Detail
from annotator.results.models import Forecast
from annotator.results.pairs import Keyed, Pairs, keyed, keyed_from, numbers
from ml.mentions import Fragments, as_fragments


class Place(NamedTuple):
    document: int
    id: str  # in its document. A suggestion has none.
    fragments: Fragments


class Findings(Protocol):
    """Mentions are known by a number each, and documents and labels by their ids.

    The methods may also tell of mentions that are not among `documents`, which callers pass over.
    """

    documents: Pairs  # of each mention
    labels: Pairs
    scope: QuerySet[Document]

    def words(self, mentions: Numbers) -> Keyed[str]: ...

    def codes(self, terminology: str) -> Keyed[str]: ...

    def terms(self, terminology: str, codes: Collection[str]) -> dict[str, str]:
        """As they were stored with these codes."""

    def attribute(
        self, type_: AttributeType, only: Collection[str] | None = None
    ) -> Keyed[str]: ...

    def relations(self, name: str) -> Pairs:
        """From the source to the target."""

    def field_links(self, name: str) -> Keyed[str]:
        """With the name of the field that each points at."""

    def events(self, role: str) -> tuple[Pairs, Pairs]:
        """Each mention with the events that it triggers or takes part in, and each event with its
        arguments in this role."""

    def places(self, mentions: Sequence[int]) -> list[Place]: ...


def _range_of(field: str, ids: Numbers) -> Q | None:
    """Where the ids lie close, reading all rows between them is quicker than looking each up."""
    if not len(ids) or 2 * len(ids) <= ids.max() - ids.min():
        return None
    return Q(**{f"{field}__range": (int(ids.min()), int(ids.max()))})


class AcceptedFindings:
    def __init__(self, documents: QuerySet[Document]) -> None:
        self.scope = documents.filter(status=Status.ACCEPTED).order_by()
        sets = AnnotationSet.objects.filter(document__in=self.scope.values("id"), is_reference=True)
        own = Pairs(*number_columns(sets, "id", "document"))
        self._own = Q(annotation_set__in=sets.values("id"))
        self._near = _range_of("annotation_set__pk", own.left) or self._own
        rows = Mention.objects.filter(self._near)
        ids, set_ids, labels = number_columns(rows, "id", "annotation_set", "label")
        self.documents = Pairs(ids, set_ids).then(own)
        self.labels = Pairs(ids, labels).among(self.documents.left)

    def words(self, mentions: Numbers) -> Keyed[str]:
        wanted = _range_of("pk", mentions) or Q(pk__in=listed(mentions.tolist(), "bigint"))
        return keyed(*text_by_number(Mention.objects.filter(wanted), "id", "phrase"))

    def codes(self, terminology: str) -> Keyed[str]:
        return keyed(*text_by_number(self._codings(terminology, self._near), "mention", "code"))

    def terms(self, terminology: str, codes: Collection[str]) -> dict[str, str]:
        rows = self._codings(terminology, self._own).filter(code__in=listed(codes)).exclude(term="")
        return dict(rows.values_list("code", "term").distinct().order_by("-term"))

    def _codings(self, terminology: str, sets: Q) -> QuerySet[models.Coding]:
        return models.Coding.objects.filter(sets, terminology__iexact=terminology)

    def attribute(self, type_: AttributeType, only: Collection[str] | None = None) -> Keyed[str]:
        rows = models.Attribute.objects.filter(self._near, type=type_)
        rows = rows.alias(own=Coalesce("event", 0)).filter(own=0)  # IS NULL would take its index
        rows = rows if only is None else rows.filter(value__in=only)
        return keyed(*text_by_number(rows, "mention", "value"))

    def relations(self, name: str) -> Pairs:
        rows = models.Relation.objects.filter(self._near, type__name=name)
        return Pairs(*number_columns(rows, "mention", "other"))

    def field_links(self, name: str) -> Keyed[str]:
        rows = models.FieldLink.objects.filter(self._near, type__name=name)
        return keyed(*text_by_number(rows, "mention", "field__name"))

    def events(self, role: str) -> tuple[Pairs, Pairs]:
        rows = models.EventArgument.objects.filter(self._near, event__isnull=False)
        triggers, arguments, events = number_columns(rows, "mention", "other", "event")
        in_role = Pairs(*number_columns(rows.filter(models.in_role(role)), "event", "other"))
        return Pairs.joined(Pairs(triggers, events), Pairs(arguments, events)), in_role

    def places(self, mentions: Sequence[int]) -> list[Place]:
        rows = Mention.objects.filter(pk__in=mentions)
        columns = rows.values_list("id", "annotation_set__document", "brat_id", "fragments")
        found = {pk: Place(document, id_, as_fragments(x)) for pk, document, id_, x in columns}
        return [found[pk] for pk in mentions]


class SuggestedFindings:
    def __init__(self, project: Project, forecasts: QuerySet[Forecast]) -> None:
        self.scope = Document.objects.filter(pk__in=forecasts.values("document"))
        self._places: list[Place] = []
        self._phrases: list[str] = []
        # By kind, each with the numbers of its mention and of the other one.
        self._details: dict[str, list[tuple[int, int, Detail]]] = defaultdict(list)
        label_ids, labels = project.label_ids(), []
        for pk, mentions, details in forecasts.values_list("document", "mentions", "details"):
            at = {id_: n for n, (id_, *_) in enumerate(mentions, start=len(self._places))}
            for _, label, fragments, phrase in mentions:
                self._places.append(Place(pk, "", as_fragments(fragments)))
                self._phrases.append(phrase)
                labels.append(label_ids.get(label, 0))
            for x in (x for x in map(Detail._make, details) if x.mention in at):
                self._details[x.kind].append((at[x.mention], at.get(x.other, -1), x))
        self.documents = Pairs(self._all, numbers(x.document for x in self._places))
        self.labels = Pairs(self._all, numbers(labels))

    @cached_property
    def _all(self) -> Numbers:
        return numbers(range(len(self._places)))

    def words(self, mentions: Numbers) -> Keyed[str]:
        return keyed(self._all, self._phrases)

    def codes(self, terminology: str) -> Keyed[str]:
        return keyed_from((at, code) for at, code, _ in self._codes(terminology))

    def terms(self, terminology: str, codes: Collection[str]) -> dict[str, str]:
        return {code: term for _, code, term in self._codes(terminology) if term}

    def _codes(self, terminology: str) -> list[tuple[int, str, str]]:
        named = ((at, x.name.partition(":"), x.value or "") for at, _, x in self._details["code"])
        return [(at, x[2], term) for at, x, term in named if x[0].lower() == terminology.lower()]

    def attribute(self, type_: AttributeType, only: Collection[str] | None = None) -> Keyed[str]:
        own = (x for x in self._details["attribute"] if x[2].name == type_.name and not x[2].event)
        return keyed_from(
            (at, x.value or "") for at, _, x in own if only is None or x.value in only
        )

    def relations(self, name: str) -> Pairs:
        return Pairs.of((at, to) for at, to, x in self._details["relation"] if x.name == name)

    def field_links(self, name: str) -> Keyed[str]:
        links = self._details["field_link"]
        return keyed_from((at, x.value or "") for at, _, x in links if x.name == name)

    def events(self, role: str) -> tuple[Pairs, Pairs]:
        events: dict[tuple[int, str], int] = {}
        members, in_role = [], []
        for at, to, x in self._details["argument"]:
            event = events.setdefault((at, x.event), len(events))
            members += [(at, event), (to, event)]
            in_role += [(event, to)] if role in (x.name, x.name.rstrip(digits)) else []
        return Pairs.of(members), Pairs.of(in_role)

    def places(self, mentions: Sequence[int]) -> list[Place]:
        return [self._places[at] for at in mentions]
