"""The tensor machine, the beam and the lattice, against the plain system and brute force."""

import math
from collections import defaultdict

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.overrides import TorchFunctionMode

from ml.encoder import Encoder
from ml.parser import search as searching
from ml.parser.building import build
from ml.parser.instances import Instance, trace, walk_of
from ml.parser.lattice import Lattice, best_path
from ml.parser.machine import Column, Machine
from ml.parser.search import GREEDY, Beam, Episode, search
from ml.pretrained import fetch
from ml.splitting import split
from ml.tokens import TokenMention
from ml.transitions.system import State, TransitionSystem

CPU = torch.device("cpu")
WHOLE = Beam(width=3000, temperature=1.0, least_opening=0.0, margin=1000.0)
networks = pytest.mark.parametrize("kind", ["flat", "paper"])


def tokens(text):
    return tuple(split(text, 64)[0].tokens)


def untrained(kind, system, tiny_encoder):
    torch.manual_seed(0)
    return build(kind, Encoder(*fetch(str(tiny_encoder))), system).eval()


@given(st.sampled_from(["six", "extended"]), st.integers(1, 9), st.randoms(use_true_random=False))
def test_the_machine_follows_the_plain_system(name, length, rng):
    system = TransitionSystem(name, "AB")
    machine, plain = Machine(system, CPU), State(length)
    states = machine.start(torch.tensor([1]), torch.tensor([length + 1]))
    while not plain.finished:
        valid = system.valid(plain)
        assert machine.valid(states)[0].tolist() == valid
        action = rng.choice([a for a, ok in enumerate(valid) if ok])
        system.apply(plain, [action])
        for step in (action, machine.wait):
            states = machine.apply(states, torch.tensor([step]), len(plain.stack))
        items = [[x.first + 1, x.last + 1, len(x.spans), x.marked] for x in plain.stack[::-1]]
        assert states.stack[0].tolist() == items + [[0] * 4] * (3 - len(items))
        assert machine.describe(states)[0, Column.DEPTH] == len(items)


def chances_by_brute_force(network, system, passage):
    """Each set of mentions with its probability, over every valid sequence of actions."""
    machine, found = Machine(system, CPU), defaultdict(float)
    encoded = network.encode([passage])

    def walk(actions, states, memory, chance):
        plain = system.apply(State(len(passage)), actions)
        if plain.finished:
            found[frozenset(plain.mentions)] += chance
            return
        scores = network.score(encoded, machine.describe(states), memory)[0]
        chances = scores.masked_fill(~torch.tensor(system.valid(plain)), -math.inf).softmax(0)
        for action in chances.nonzero():
            buffer = machine.describe(states)[:, Column.BUFFER]
            further = network.advance(machine, encoded, memory, buffer, action, 4)
            after = machine.apply(states, action, 4)
            walk([*actions, int(action)], after, further, chance * float(chances[action]))

    start = machine.start(torch.tensor([1]), torch.tensor([len(passage) + 1]))
    walk([], start, network.begin(1), 1.0)
    return found


@networks
@torch.inference_mode()
def test_a_wide_beam_gives_the_exact_chances_and_alternatives(kind, tiny_encoder, monkeypatch):
    monkeypatch.setattr("ml.parser.lattice._PATHS", 1000)
    system, passage = TransitionSystem("six", "A"), tokens(text := "leg muscle pain")
    network = untrained(kind, system, tiny_encoder)
    exact = chances_by_brute_force(network, system, passage)
    lattice = Lattice(
        system, split(text)[0], search(network, Machine(system, CPU), [passage], WHOLE)
    )
    every = set().union(*exact)
    assert len(every) == 7
    summed = {m: sum(chance for made, chance in exact.items() if m in made) for m in every}
    assert lattice.chances == pytest.approx(summed, abs=1e-5)

    least = sorted(summed.values())[2]
    gains = {made: sum(summed[m] - least for m in made) for made in exact}
    assert gains[lattice.likeliest(least)] == pytest.approx(max(gains.values()), abs=1e-5)

    gapped = TokenMention("A", (0, 2))
    assert gapped not in lattice.likeliest(0.99)
    assert gapped in lattice.likeliest(0.99, gap_odds=1e9)

    mention, others = TokenMention("A", (1,)), defaultdict(float)
    for made, chance in exact.items():
        if mention not in made and (there := frozenset(m for m in made if 1 in m.tokens)):
            others[there] += chance
    offered = [{m for m in x if 1 in m.tokens} for x in lattice.alternatives(mention, 3)]
    assert offered == sorted(others, key=others.get, reverse=True)[:3]


def test_a_stop_that_is_not_in_the_text_is_in_no_mention():
    system, [passage] = TransitionSystem("six", "A"), split("rash\nflu", 64)
    parses = [(-0.7, system.oracle(3, {TokenMention("A", x)})) for x in [(0,), (0, 1), (1,)]]
    lattice = Lattice(system, passage, [Episode(0, 0, 1.0, parses)])
    assert lattice.chances == {TokenMention("A", (0,)): pytest.approx(2 / 3)}


def test_an_alternative_holds_its_coordination_and_no_other_mention_of_the_sentence():
    system = TransitionSystem("six", "A")
    suggested, first, second, far = (TokenMention("A", x) for x in [(3,), (0, 1), (0, 3), (5,)])
    readings = [(-0.5, {first, suggested, far}), (-1.0, {first, second, far})]
    parses = [(score, system.oracle(6, mentions)) for score, mentions in readings]
    lattice = Lattice(
        system, split("muscle pain and fatigue then rash")[0], [Episode(0, 0, 1.0, parses)]
    )
    assert lattice.alternatives(suggested, 3) == [{first, second}]


@networks
@torch.inference_mode()
def test_training_scores_a_parse_as_the_search_does(kind, tiny_encoder):
    system = TransitionSystem("extended", "A")
    network, machine = untrained(kind, system, tiny_encoder), Machine(system, CPU)
    spans = [(0, 1), (0, 2)]
    instance = Instance(tokens("leg pain fatigue"), frozenset(TokenMention("A", s) for s in spans))
    other = Instance(tokens("all day I have back pain"), frozenset({TokenMention("A", (4, 5))}))
    traces = trace(system, [other, instance])
    walk = walk_of(traces, CPU)
    encoded = network.encode([other.tokens, instance.tokens])
    scores = network.score(encoded, walk.rows, network.recall(machine, encoded, walk))
    chances = scores.masked_fill(~walk.valid, -math.inf).log_softmax(1)
    taught = chances.gather(1, walk.actions[:, None])[walk.steps[0] :].sum()

    episode = search(network, machine, [instance.tokens], WHOLE)[0]
    [score] = [x for x, actions in episode.parses if actions == traces[1].actions.tolist()]
    assert score + math.log(episode.opening) == pytest.approx(float(taught), abs=0.02)


class Looks(TorchFunctionMode):
    """Counts the calls at which a host would wait for its GPU."""

    count = 0

    def __torch_function__(self, function, types, args=(), kwargs=None):
        reads = ("tolist", "item", "nonzero", "__int__", "__bool__", "__float__", "cpu")
        by_mask = function.__name__ == "__getitem__" and getattr(args[1], "dtype", 0) == torch.bool
        self.count += function.__name__ in reads or by_mask
        return function(*args, **(kwargs or {}))


@networks
def test_a_gpus_way_of_searching_gives_the_same_without_a_look_per_action(
    kind, tiny_encoder, monkeypatch
):
    system = TransitionSystem("extended", "AB")
    network, machine = untrained(kind, system, tiny_encoder), Machine(system, CPU)
    passages = [tokens("I have leg pain and fatigue all day " * 3), tokens("back pain")]
    beam = Beam(width=4, temperature=1.0, least_opening=0.0, margin=5.0)

    def run(between_looks):
        monkeypatch.setitem(searching._STEPS_BETWEEN_LOOKS, "cpu", between_looks)
        with Looks() as looks:
            episodes = search(network, machine, passages, beam)
        return [[actions for _, actions in episode.parses] for episode in episodes], looks.count

    (often, many), (once, few) = run(1), run(200)
    assert once == often
    assert few <= 12 < many


def test_greedy_search_takes_the_best_action_at_every_step(tiny_encoder):
    system, passage = (
        TransitionSystem("extended", "AB"),
        tokens(text := "I have leg pain and fatigue " * 2),
    )
    network, machine = untrained("flat", system, tiny_encoder), Machine(system, CPU)
    with torch.inference_mode():
        network.choose.bias[0] += 0.1
        encoded, plain = network.encode([passage]), State(len(passage))
        states = machine.start(torch.tensor([1]), torch.tensor([len(passage) + 1]))
        while not plain.finished:
            scores = network.score(encoded, machine.describe(states), ())
            action = scores.masked_fill(~machine.valid(states), -math.inf).argmax(1)
            states = machine.apply(states, action, len(passage))
            system.apply(plain, action.tolist())
    episodes = search(network, machine, [passage], GREEDY)
    assert best_path(system, split(text)[0], episodes) == set(plain.mentions) != set()


def test_an_endless_coordination_is_no_alternative_and_has_none():
    system = TransitionSystem("extended", "A")
    alone, endless = TokenMention("A", (1,)), {TokenMention("A", (0, x)) for x in range(1, 61)}
    parses = [(-0.5, system.oracle(61, endless)), (-1.0, system.oracle(61, {alone}))]
    lattice = Lattice(system, split("rash " * 61)[0], [Episode(0, 0, 1.0, parses)])
    assert lattice.likeliest(0.5) == endless
    assert [lattice.alternatives(x, 3) for x in (alone, min(endless))] == [[], []]
