"""The oracle: the actions that produce a passage's mentions.

    muscle pain and fatigue
    six:       SHIFT SHIFT LEFT-REDUCE COMPLETE OUT SHIFT REDUCE COMPLETE
    extended:  SHIFT SHIFT OUT SHIFT CONJOIN REDUCE COMPLETE

Mentions whose extents overlap are solved as a group. A group's tokens fall into runs that belong
to the same mentions, and a run is always shifted and joined as one. What to do between runs is
found by a depth-first search that tries labelling, then joining, then reading on, so that like
constructions get like actions. Where no sequence makes a whole group, it keeps as many of its
mentions as fit together, continuous ones first.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ml.transitions.moves import (
    JOINS,
    LABELLING,
    READS,
    Action,
    Item,
    Move,
    Span,
    Stack,
    allows,
    moved,
)

# A group that can be solved is, nearly always, without backtracking. This bounds the others.
_STEPS_PER_RUN = 200
_SHIFT, _OUT, _REDUCE = Action(Move.SHIFT), Action(Move.OUT), Action(Move.REDUCE)

Wanted = tuple[int, Span]  # a label and its tokens


class _Node(NamedTuple):
    runs_read: int
    stack: Stack
    wanted: frozenset[Wanted]


def oracle(length: int, mentions: Collection[Wanted], moves: Collection[Move]) -> list[Action]:
    actions: list[Action] = []
    position = 0
    for group in _groups(mentions):
        solution = _solve(group, position, moves)
        if solution is None:
            kept: list[Wanted] = []
            solution = []
            for mention in sorted(group, key=_gap_then_place):
                if (wider := _solve([*kept, mention], position, moves)) is not None:
                    kept.append(mention)
                    solution = wider
        actions += solution
        position += sum(action.move in READS for action in solution)
    return actions + [_OUT] * (length - position)


def _gap_then_place(mention: Wanted) -> tuple[int, Span, int]:
    label, tokens = mention
    return tokens[-1] - tokens[0] + 1 - len(tokens), tokens, label


def _groups(mentions: Collection[Wanted]) -> list[list[Wanted]]:
    groups: list[list[Wanted]] = []
    reach = -1
    for label, tokens in sorted(mentions, key=lambda mention: mention[::-1]):
        if tokens[0] > reach:
            groups.append([])
        groups[-1].append((label, tokens))
        reach = max(reach, tokens[-1])
    return groups


def _runs(group: Sequence[Wanted]) -> list[Span]:
    owners: dict[int, set[Wanted]] = {}
    for mention in group:
        for token in mention[1]:
            owners.setdefault(token, set()).add(mention)
    runs: list[Span] = []
    for token in sorted(owners):
        if owners.get(token - 1) == owners[token]:
            runs[-1] += (token,)
        else:
            runs.append((token,))
    return runs


def _solve(group: Sequence[Wanted], position: int, moves: Collection[Move]) -> list[Action] | None:
    """Actions from `position` to the end of the group that produce exactly its mentions."""
    if Move.CONJOIN in moves:
        # Every coordination that can be a product is one, so that plain ones teach crossing ones.
        factoring = set(moves) - {Move.LEFT_REDUCE, Move.RIGHT_REDUCE}
        for fewer in (factoring, set(moves) - {Move.CONJOIN}):
            if solution := _search(group, position, fewer):
                return solution
    return _search(group, position, moves)


def _search(group: Sequence[Wanted], position: int, moves: Collection[Move]) -> list[Action] | None:
    runs = _runs(group)
    frontier: list[tuple[_Node, list[Action]]] = [(_Node(0, (), frozenset(group)), [])]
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
            steps = list(_steps(node, runs, read_to, moves))
            frontier += [(after, actions + step) for after, step in reversed(steps)]
    return None


def _steps(
    node: _Node, runs: Sequence[Span], read_to: int, moves: Collection[Move]
) -> Iterator[tuple[_Node, list[Action]]]:
    runs_read, stack, wanted = node
    for label in sorted(label for label, span in wanted if stack and span == stack[-1].spans[0]):
        made = {(label, span) for span in stack[-1].spans}
        for action in (Action(move, label) for move in LABELLING if move in moves):
            if made <= wanted and allows(stack, action):
                yield _Node(runs_read, moved(stack, action), wanted - made), [action]
    for action in (Action(move) for move in JOINS if move in moves):
        if allows(stack, action):
            yield _Node(runs_read, moved(stack, action), wanted), [action]
    if runs_read < len(runs):
        run = runs[runs_read]
        read = [_OUT] * (run[0] - read_to) + [_SHIFT] + [_SHIFT, _REDUCE] * (len(run) - 1)
        yield _Node(runs_read + 1, (*stack, Item((run,))), wanted), read


def _has_hope(node: _Node, read_to: int) -> bool:
    """Every item can still end in wanted mentions, and no token that one needs is gone."""
    missing = {m: {token for token in m[1] if token < read_to} for m in node.wanted}
    for item in node.stack:
        # What a mention has around each of the item's spans. They share their fate from here on.
        settings: list[set[tuple[int, Span, Span]]] = []
        for span in item.spans:
            settings.append(set())
            for label, tokens in node.wanted:
                if span[0] in tokens:
                    start = tokens.index(span[0])
                    if tokens[start : start + len(span)] == span:
                        settings[-1].add((label, tokens[:start], tokens[start + len(span) :]))
                        missing[label, tokens].difference_update(span)
        if not set.intersection(*settings):
            return False
    return not any(missing.values())
