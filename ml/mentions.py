"""Mentions, and the texts that carry them. Offsets are half-open and count code points."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ml.details.layout import TokenVectors

Fragment = tuple[int, int]
Fragments = tuple[Fragment, ...]

# What `str.splitlines` ends a line at, and so what brat does. A fragment can't hold one.
LINE_ENDS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
NO_CONCEPT = "NO_CONCEPT"  # as a code: someone has looked, and nothing fits
_LONGEST_PHRASE = 200  # characters
_WITHIN_A_LINE = re.compile(f"[^{LINE_ENDS}]+")
_INSIDE_A_WORD = re.compile(r"(?<=[^\W\d_])[^\W\d_]")
_AFTER_A_HYPHEN = re.compile(r"(?<=[-\u2010\u2011])[^\W\d_]")
_BEFORE_A_HYPHEN = re.compile(r"(?<=[^\W\d_])[-\u2010\u2011]")
_UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{2}")  # kana and Han


@dataclass(frozen=True, order=True)
class Mention:
    label: str
    fragments: Fragments

    def quote(self, text: str) -> str:
        """The covered text as brat quotes it: fragments in listed order, joined by a space."""
        return " ".join(text[start:end] for start, end in self.fragments)

    @property
    def characters(self) -> frozenset[int]:
        return frozenset(at for start, end in self.fragments for at in range(start, end))


TypeKey = tuple[str, str]  # the kind and the name of a type of detail


@dataclass(frozen=True)
class Detail:
    """An attribute of a mention, or a link from it.

    kind       name      value                            target
    attribute  its type  its value, or "" for a flag
    relation   its type  the field that it points at, or  the mention that it points at
    argument   its role                                   the mention that it points at
    """

    kind: str
    name: str
    mention: Mention
    value: str = ""
    target: Mention | None = None

    @property
    def type(self) -> TypeKey:
        return self.kind, self.name


@dataclass(frozen=True)
class SuggestedDetail:
    detail: Detail
    confidence: float  # the chance that it is right, if its mentions are


@dataclass(frozen=True)
class Suggestion:
    mention: Mention
    confidence: float  # the chance that it is exactly right
    # Other readings of its words, the likeliest first. Each may be a whole coordination.
    alternatives: tuple[tuple[Mention, ...], ...] = ()
    details: tuple[SuggestedDetail, ...] = ()  # its attributes, and the links from it

    def renamed(self, labels: Mapping[str, str]) -> "Suggestion":
        """With another name for its own mention's label, if `labels` has one."""
        label = labels.get(self.mention.label, self.mention.label)
        return replace(self, mention=Mention(label, self.mention.fragments))


@dataclass(frozen=True)
class Opinion:
    """What a model makes of a text."""

    suggestions: list[Suggestion]
    # Uncalibrated, also of mentions that are not suggested, and spelled as `components`.
    chances: Mapping[Mention, float]
    # What the heads for details read, if the model has any. The suggestions have no details yet.
    vectors: "TokenVectors | None" = field(default=None, compare=False)


@dataclass(frozen=True)
class Example:
    """A text with all of its mentions. One with none is a true negative."""

    text: str
    mentions: Sequence[Mention]
    details: Sequence[Detail] = ()
    # Types that nobody looked for in this text, so that their absence teaches nothing.
    unannotated: Collection[TypeKey] = ()


def as_fragments(pairs: Iterable[Sequence[int]]) -> Fragments:
    """Fragments from the lists that JSON makes of them."""
    return tuple((start, end) for start, end in pairs)


def as_mentions(listed: Iterable[Any], renamed: Mapping[str, str] | None = None) -> list[Mention]:
    """Mentions from JSON's [label, fragments] lists."""
    names = renamed or {}
    return [Mention(names.get(label, label), as_fragments(pairs)) for label, pairs in listed]


def as_details(listed: Iterable[Any], renamed: Mapping[str, str] | None = None) -> list[Detail]:
    """Details from the lists that JSON makes of `plain_detail`."""
    found = []
    for kind, name, value, ends in listed:
        source, *target = as_mentions(ends, renamed)
        found.append(Detail(kind, name, source, value, *target))
    return found


def plain_detail(detail: Detail) -> list[Any]:
    ends = [(x.label, x.fragments) for x in (detail.mention, detail.target) if x]
    return [detail.kind, detail.name, detail.value, ends]


def place(mention: Mention) -> tuple[int, int, Mention]:
    """Sorts mentions in the order of the text."""
    return mention.fragments[0][0], mention.fragments[-1][1], mention


def words_at(text: str, fragments: Iterable[Fragment]) -> str:
    """As a quote, but two parts of a word are one word: "hypo … kalemia" is "hypokalemia"."""
    words, last = "", 0
    for start, end in fragments:
        words += (_joint(text, last, start) if words else "") + text[start:end]
        last = end
    return words


def _joint(text: str, end: int, start: int) -> str:
    """What stands for the gap between two offsets."""
    hangs = _AFTER_A_HYPHEN.match(text, start)
    if _INSIDE_A_WORD.match(text, start) or (hangs and _INSIDE_A_WORD.match(text, end)):
        return ""
    if hangs and _BEFORE_A_HYPHEN.match(text, end):
        return "-"
    return "" if _UNSPACED.fullmatch(text[end - 1 : end] + text[start : start + 1]) else " "


def phrase_of(words: str) -> str:
    """The spelling in which equal phrases are equal."""
    return " ".join(words[: 2 * _LONGEST_PHRASE].casefold().split())[:_LONGEST_PHRASE]


def lines_within(text: str, start: int, end: int) -> list[Fragment]:
    """The non-empty pieces that line ends leave of a span."""
    return [line.span() for line in _WITHIN_A_LINE.finditer(text, start, end)]


def components(text: str, fragments: Iterable[Fragment]) -> Fragments:
    """The same cover in one spelling: sorted, trimmed, and joined where only blanks lie between.

    A mention is discontinuous when it has more than one component.
    """
    joined: list[Fragment] = []
    for start, end in sorted(fragments):
        piece = text[start:end]
        if not piece.strip():
            continue
        start, end = start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
        if joined and not text[joined[-1][1] : start].strip():
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return tuple(joined)


def tidy(text: str, fragments: Iterable[Fragment]) -> Fragments:
    """The components, cut at line ends: how suggestions and the editor spell a mention."""
    lines = (line for whole in components(text, fragments) for line in lines_within(text, *whole))
    return tuple(piece for line in lines for piece in components(text, [line]))


def sharing(mentions: Iterable[Mention]) -> list[set[Mention]]:
    """The mentions in groups that are tied together by shared characters."""
    groups: dict[int, set[Mention]] = {}
    group_at: dict[int, int] = {}
    for number, mention in enumerate(mentions):
        met = {group_at[at] for at in mention.characters if at in group_at}
        groups[number] = {mention}.union(*(groups.pop(other) for other in met))
        group_at |= {at: number for member in groups[number] for at in member.characters}
    return list(groups.values())
