"""The oracle: the six-action sequence that produces a sentence's mentions.

muscle pain and fatigue  ->  SHIFT SHIFT LEFT-REDUCE COMPLETE OUT SHIFT REDUCE COMPLETE

Mentions whose extents overlap are solved as a group. A group's tokens fall into runs that belong
to the same mentions, and a run is always shifted and joined as one. What to do between runs is
found by a depth-first search that tries completing, then reducing, then reading on, so that like
constructions get like actions. Where no sequence makes a whole group, it keeps as many of its
mentions as fit together, continuous ones first.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ml.tokens import TokenMention
from ml.transitions.moves import REDUCTIONS, Move, can_join, reduced
from ml.transitions.system import Span

# A group that can be solved is, nearly always, without backtracking. This bounds the others.
_STEPS_PER_RUN = 200


class _Node(NamedTuple):
    runs_read: int
    stack: tuple[Span, ...]
    wanted: frozenset[TokenMention]


def oracle(length: int, mentions: Collection[TokenMention], labels: Sequence[str]) -> list[int]:
    actions: list[int] = []
    position = 0
    for group in _groups(mentions):
        solution = _solve(group, position, labels)
        if solution is None:
            kept: list[TokenMention] = []
            solution = []
            for mention in sorted(group, key=_gap_then_place):
                if (wider := _solve([*kept, mention], position, labels)) is not None:
                    kept.append(mention)
                    solution = wider
        actions += solution
        position += sum(action in (Move.SHIFT, Move.OUT) for action in solution)
    return actions + [Move.OUT] * (length - position)


def _gap_then_place(mention: TokenMention) -> tuple[int, Span, str]:
    tokens = mention.tokens
    return tokens[-1] - tokens[0] + 1 - len(tokens), tokens, mention.label


def _groups(mentions: Collection[TokenMention]) -> list[list[TokenMention]]:
    groups: list[list[TokenMention]] = []
    reach = -1
    for mention in sorted(mentions, key=lambda m: (m.tokens, m.label)):
        if mention.tokens[0] > reach:
            groups.append([])
        groups[-1].append(mention)
        reach = max(reach, mention.tokens[-1])
    return groups


def _runs(group: Sequence[TokenMention]) -> list[Span]:
    owners: dict[int, set[TokenMention]] = {}
    for mention in group:
        for token in mention.tokens:
            owners.setdefault(token, set()).add(mention)
    runs: list[Span] = []
    for token in sorted(owners):
        if owners.get(token - 1) == owners[token]:
            runs[-1] += (token,)
        else:
            runs.append((token,))
    return runs


def _solve(group: Sequence[TokenMention], position: int, labels: Sequence[str]) -> list[int] | None:
    """Actions from `position` to the end of the group that produce exactly its mentions."""
    runs = _runs(group)
    frontier: list[tuple[_Node, list[int]]] = [(_Node(0, (), frozenset(group)), [])]
    seen: set[_Node] = set()
    while frontier and len(seen) < _STEPS_PER_RUN * len(runs):
        node, actions = frontier.pop()
        if not node.wanted and not node.stack:
            return actions
        if node in seen:
            continue
        seen.add(node)
        read_to = runs[node.runs_read - 1][-1] + 1 if node.runs_read else position
        if _has_hope(node, read_to):
            steps = list(_steps(node, runs, read_to, labels))
            frontier += [(after, actions + step) for after, step in reversed(steps)]
    return None


def _steps(
    node: _Node, runs: Sequence[Span], read_to: int, labels: Sequence[str]
) -> Iterator[tuple[_Node, list[int]]]:
    runs_read, stack, wanted = node
    for mention in sorted(m for m in wanted if stack and m.tokens == stack[-1]):
        complete = Move.COMPLETE + labels.index(mention.label)
        yield _Node(runs_read, stack[:-1], wanted - {mention}), [complete]
    if len(stack) > 1 and can_join(*stack[-2:]):
        for move in REDUCTIONS:
            yield _Node(runs_read, stack[:-2] + reduced(move, *stack[-2:]), wanted), [move]
    if runs_read < len(runs):
        run = runs[runs_read]
        skip: list[int] = [Move.OUT] * (run[0] - read_to)
        read = [Move.SHIFT, *[Move.SHIFT, Move.REDUCE] * (len(run) - 1)]
        yield _Node(runs_read + 1, (*stack, run), wanted), skip + read


def _has_hope(node: _Node, read_to: int) -> bool:
    """Every span on the stack is part of a wanted mention, and no token that one needs is gone."""
    used = set()
    for mention in node.wanted:
        missing = {token for token in mention.tokens if token < read_to}
        for span in node.stack:
            if _is_stretch_of(span, mention.tokens):
                used.add(span)
                missing.difference_update(span)
        if missing:
            return False
    return used.issuperset(node.stack)


def _is_stretch_of(span: Span, tokens: Span) -> bool:
    if span[0] not in tokens:
        return False
    first = tokens.index(span[0])
    return tokens[first : first + len(span)] == span
