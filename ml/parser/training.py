"""Teacher forcing: the network learns the oracle's action in each of the oracle's states."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from random import Random

from ml.fitting import Course
from ml.parser.curriculum import Curriculum
from ml.parser.instances import Trace, trace
from ml.parser.machine import Machine
from ml.parser.network import Network
from ml.parser.teacher_forcing import costs
from ml.transitions.system import TransitionSystem

_STEPS_TRACED_AT_ONCE = 200


def forced(network: Network, system: TransitionSystem, curriculum: Curriculum) -> Course[Trace]:
    return Course(
        steps=len(curriculum.steps),
        batches_from=lambda done: _traced(system, curriculum, done),
        costs=partial(costs, network, Machine(system, network.device)),
        size=lambda trace: len(trace.actions),
        rate=curriculum.rate,
        encoder_rate=curriculum.encoder_rate,
    )


def _traced(system: TransitionSystem, curriculum: Curriculum, done: int) -> Iterator[list[Trace]]:
    for start in range(done, len(curriculum.steps), _STEPS_TRACED_AT_ONCE):
        some = curriculum.steps[start : start + _STEPS_TRACED_AT_ONCE]
        # Each step has its own generator, so that a resumed training takes the same detours.
        rngs = [x for at, batch in enumerate(some, start) for x in [Random(at)] * len(batch)]
        instances = [instance for batch in some for instance in batch]
        traces = iter(trace(system, instances, rngs if curriculum.has_detours else ()))
        yield from (list(islice(traces, len(batch))) for batch in some)
