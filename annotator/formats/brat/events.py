"""Which events an .ann has, under which ids, and what a line refers to when it means a trigger.

brat shows a mention of an event's label only as an event, and refuses a file in which anything but
an event refers to a trigger. So a new mention T8 with that label gets a bare `E3⇥Stop:T8`, and its
attribute is written on E3.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import count

from annotator.formats.brat.lines import Line, next_number
from annotator.formats.records import Detail


class Events:
    def __init__(
        self,
        loaded: Sequence[Line],
        details: Sequence[Detail],
        labels: Mapping[str, str],
        event_labels: Collection[str] | None,
    ) -> None:
        """`labels` are those of today's mentions, by id. `event_labels` is None if not known."""
        self._loaded = {x.id: x.references[0][1] for x in loaded if x.kind == "E"}
        self._first_loaded = {trigger: id_ for id_, trigger in reversed(self._loaded.items())}
        self._loaded_labels = loaded_labels = {x.id: x.type for x in loaded if x.kind == "T"}
        numbers = (f"E{number}" for number in count(next_number(loaded, "E")))
        self.short_ids: dict[str, str] = {}
        of_trigger, had_events = defaultdict(list), set(self._first_loaded)
        for x in (x for x in details if x.kind == "event"):
            had_events.add(x.mention)
            if self._loaded.get(x.event) != x.mention:
                # A removed one uses up its number too, so an event has the same id in every export.
                self.short_ids[x.event] = next(numbers)
            if x.value is not None and x.mention in labels:
                of_trigger[x.mention].append(self.short_ids.get(x.event, x.event))
        with_arguments = {
            self.short_ids.get(x.event, x.event)
            for x in details
            if x.kind == "argument" and x.value is not None and x.other in labels
        }
        self.triggers: dict[str, str] = {}  # by event
        self._first: dict[str, str] = {}  # by trigger
        for id_, label in labels.items():
            own, is_changed = of_trigger.get(id_, []), label != loaded_labels.get(id_)
            if label in (event_labels or ()):
                if not own and (is_changed or id_ in had_events):
                    own = [self._first_loaded.get(id_) or next(numbers)]
            elif is_changed and event_labels is not None:
                own = []  # it has become an entity, and in brat no label is both
            elif is_changed and id_ in loaded_labels and with_arguments.isdisjoint(own):
                own = []  # without a scheme, only its arguments show that it is still an event
            if own:
                self._first[id_] = own[0]
                self.triggers |= dict.fromkeys(own, id_)
        self._mentions = labels
        self._stated = {id_ for own in of_trigger.values() for id_ in own} & self.triggers.keys()

    def is_new(self, id_: str) -> bool:
        return id_ not in self._loaded

    def is_gone(self, id_: str) -> bool:
        """Whether it is the id of a loaded mention or event that is there no more."""
        was_there = self._loaded.get(id_, id_) in self._loaded_labels
        return was_there and id_ not in self._mentions and id_ not in self.triggers

    def id_of(self, mention: str, event: str) -> str | None:
        """What a line about this mention, or this event of it, refers to. None if it is gone."""
        if event:
            return id_ if (id_ := self.short_ids.get(event, event)) in self._stated else None
        return self._first.get(mention, mention) if mention in self._mentions else None

    def retargeted(self, target: str) -> str:
        """A loaded line's target today. What is said of a first event stays with its trigger."""
        trigger = self._loaded.get(target, target)
        then, now = self._first_loaded.get(trigger), self._first.get(trigger)
        is_moved = target in (trigger, then) and now != then and trigger in self._mentions
        return now or trigger if is_moved else target
