"""Teacher forcing: the network learns the oracle's action in each of the oracle's states."""

from collections.abc import Iterator, Sequence
from functools import partial

from ml.fitting import Course
from ml.parser.curriculum import Curriculum
from ml.parser.instances import Instance, Trace, trace
from ml.parser.machine import Machine
from ml.parser.network import Network
from ml.parser.teacher_forcing import costs
from ml.transitions.system import TransitionSystem

_STEPS_TRACED_AT_ONCE = 200


def forced(network: Network, system: TransitionSystem, curriculum: Curriculum) -> Course[Trace]:
    return Course(
        steps=len(curriculum.steps),
        batches_from=lambda done: _traced(system, curriculum.steps[done:]),
        costs=partial(costs, network, Machine(system, network.device)),
        size=lambda trace: len(trace.actions),
        rate=curriculum.rate,
    )


def _traced(system: TransitionSystem, steps: Sequence[Sequence[Instance]]) -> Iterator[list[Trace]]:
    for start in range(0, len(steps), _STEPS_TRACED_AT_ONCE):
        some = steps[start : start + _STEPS_TRACED_AT_ONCE]
        traces = trace(
            system, list(dict.fromkeys(instance for batch in some for instance in batch))
        )
        yield from ([traces[instance] for instance in batch] for batch in some)
