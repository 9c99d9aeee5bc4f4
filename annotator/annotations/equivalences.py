"""Equivalences are transitive: if A is B in one group, and B is C in another, all three are one."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import TypeVar

from annotator.formats.records import Detail

_Member = TypeVar("_Member", bound=Hashable)


def joined(groups: Iterable[Iterable[_Member]]) -> list[frozenset[_Member]]:
    """Join the groups that have a member in common."""
    found: dict[_Member, frozenset[_Member]] = {}
    for members in map(frozenset, groups):
        whole = members.union(*(found[x] for x in members if x in found))
        found.update(dict.fromkeys(whole, whole))
    return list(dict.fromkeys(found.values()))


def classes_of(members: Iterable[tuple[Detail, _Member]]) -> list[tuple[str, frozenset[_Member]]]:
    """Given each equivalence detail with what it stands for, list the types and their classes."""
    groups: dict[str, dict[int, list[_Member]]] = defaultdict(lambda: defaultdict(list))
    for detail, member in members:
        groups[detail.name][detail.group].append(member)
    return [(name, x) for name, own in groups.items() for x in joined(own.values()) if len(x) > 1]
