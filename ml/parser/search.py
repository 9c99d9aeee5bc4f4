"""Beam search in lock-step. A beam of one is greedy decoding.

An episode runs from a SHIFT onto an empty stack until the stack is empty again. For a network that
forgets what came before one, episodes are independent: all that might begin are searched at once,
each with a beam of its own. The steps needed then follow the longest mention, not the longest
passage, and doubt about one mention takes no room from another's readings. For any other network
the whole passage is one episode.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import torch
from torch.nn.functional import pad

from ml.errors import ModelError
from ml.parser.machine import Machine, States
from ml.parser.network import Encoded, Network
from ml.tokens import Token
from ml.transitions.moves import Move

# Reading which episodes have ended makes the host wait for a GPU, and costs a CPU nothing.
_STEPS_BETWEEN_LOOKS = {"cpu": 1}
_STEPS_BETWEEN_LOOKS_ELSEWHERE = 16


class Beam(NamedTuple):
    width: int
    temperature: float  # above 1 it softens an overconfident network
    least_opening: float  # an episode less likely to begin is not searched
    margin: float  # a parse that is this far behind the best, in log-probability, is dropped


GREEDY = Beam(width=1, temperature=1.0, least_opening=0.5, margin=0.0)


class Episode(NamedTuple):
    passage: int
    start: int  # a position in the passage
    opening: float  # the probability that it begins, given an empty stack there
    parses: list[tuple[float, list[int]]]  # log-probabilities and actions, the best first


@torch.inference_mode()
def search(
    network: Network, machine: Machine, passages: Sequence[Sequence[Token]], beam: Beam
) -> list[Episode]:
    """The episodes, in the order of the passages and their tokens."""
    encoded = network.encode(passages)
    edges = list(accumulate(map(len, passages), initial=1))
    places = [
        (number, start)
        for number, tokens in enumerate(passages)
        for start in range(len(tokens) if network.forgets else 1)
    ]
    bounds = [(edges[number] + start, edges[number + 1]) for number, start in places]
    states = machine.start(*torch.tensor(bounds, device=network.device).T)
    openings, first = [1.0] * len(places), []
    if network.forgets:
        scores = network.score(encoded, machine.describe(states), ())
        openings = (
            ((scores[:, Move.SHIFT] - scores[:, Move.OUT]) / beam.temperature).sigmoid().tolist()
        )
        opened = [at for at, opening in enumerate(openings) if opening > beam.least_opening]
        if not opened:
            return []
        places, openings = [places[at] for at in opened], [openings[at] for at in opened]
        states = states.take(torch.tensor(opened, device=network.device))
        states = machine.apply(states, torch.full_like(states.depth, Move.SHIFT), room=1)
        first = [int(Move.SHIFT)]
    found = _run(network, machine, encoded, states, beam)
    return [
        Episode(*place, opening, [(score, first + actions) for score, actions in parses])
        for place, opening, parses in zip(places, openings, found, strict=True)
    ]


def _run(
    network: Network, machine: Machine, encoded: Encoded, states: States, beam: Beam
) -> list[list[tuple[float, list[int]]]]:
    device = network.device
    between_looks = _STEPS_BETWEEN_LOOKS.get(device.type, _STEPS_BETWEEN_LOOKS_ELSEWHERE)
    episodes = list(range(len(states.depth)))  # those under way
    found: list[list[tuple[float, list[int]]]] = [[] for _ in episodes]
    memory = network.begin(len(episodes))
    # An episode's parses are neighbouring rows of `states`, `memory`, `taken` and `ended`.
    scores = torch.zeros(len(episodes), 1, device=device)  # [episodes, parses]
    taken = torch.zeros(len(episodes), 0, dtype=torch.long, device=device)  # [rows, steps]
    ended = torch.zeros(len(episodes), dtype=torch.bool, device=device)
    moving = torch.arange(len(episodes), device=device)  # the rows that may not have ended
    room = 1
    # A parse has at most five actions a token and label. Only scores that aren't numbers go on.
    for step in range(1, 5 * machine.wait * int((states.end - states.position).max() + 2)):
        some = states.take(moving)
        logits = network.score(encoded, machine.describe(some), tuple(x[moving] for x in memory))
        logits = (logits / beam.temperature).masked_fill(~machine.valid(some), -torch.inf)
        chances = logits.new_zeros(len(ended), machine.wait).index_copy(
            0, moving, logits.log_softmax(-1)
        )
        can_wait = torch.arange(machine.wait + 1, device=device) == machine.wait
        options = pad(chances, (0, 1)).masked_fill(can_wait != ended[:, None], -torch.inf)
        totals = (scores.view(-1, 1) + options).view(len(episodes), -1)
        width = scores.shape[1]
        scores, best = totals.topk(min(beam.width, totals.shape[1]))
        dropped = scores < scores[:, :1] - beam.margin
        scores = scores.masked_fill(dropped, -torch.inf)
        actions = (best % len(can_wait)).masked_fill(dropped, machine.wait).flatten()
        firsts = torch.arange(len(episodes), device=device)[:, None] * width
        parents = (firsts + best // len(can_wait)).flatten()

        room += 1
        states, memory = states.take(parents), tuple(part[parents] for part in memory)
        buffer = states.position * (states.position < states.end)
        memory = network.advance(machine, encoded, memory, buffer, actions, room)
        states = machine.apply(states, actions, room)
        taken = torch.cat([taken[parents], actions[:, None]], dim=1)
        ended = (states.depth == 0) & ((states.position == states.end) | network.forgets)
        ended |= dropped.flatten()
        if step % between_looks:
            moving = torch.arange(len(ended), device=device)
            continue

        over = ended.view(scores.shape).all(1)
        results = scores[over].tolist(), taken.view(*scores.shape, -1)[over].tolist()
        flags = over.tolist()
        finished = [episode for episode, flag in zip(episodes, flags, strict=True) if flag]
        for episode, its_scores, its_actions in zip(finished, *results, strict=True):
            found[episode] = _parses(its_scores, its_actions, machine.wait)
        episodes = [episode for episode, flag in zip(episodes, flags, strict=True) if not flag]
        if not episodes:
            return found
        if finished:
            rows = (~over)[:, None].expand_as(scores).flatten().nonzero()[:, 0]
            states, memory = states.take(rows), tuple(part[rows] for part in memory)
            scores, taken, ended = scores[~over], taken[rows], ended[rows]
        moving = (~ended).nonzero()[:, 0]
        room = int(states.depth.max())
    raise ModelError("The model's weights are damaged: it gives scores that are not numbers.")


def _parses(
    scores: list[float], taken: list[list[int]], wait: int
) -> list[tuple[float, list[int]]]:
    return [
        (score, actions[: actions.index(wait)] if actions[-1] == wait else actions)
        for score, actions in zip(scores, taken, strict=True)
        if score > -torch.inf
    ]
