"""Someone who knows the right mentions and the editor's gestures, and corrects what the page shows.

They don't know what a split or the model's alternatives will be before the page has shown it.
"""

import re
from collections.abc import Iterable

from benchmarks.screen import Drawn, Screen
from ml.mentions import Fragment, Fragments, components

_JOINER = re.compile(r"[,;/&+]|\b(?:and|or)\b", re.IGNORECASE)


def _meets(one: Iterable[Fragment], other: Fragments) -> bool:
    return any(a < d and c < b for a, b in one for c, d in other)


def cover(mentions: Iterable[Fragments]) -> Fragment:
    ends = [at for mention in mentions for piece in mention for at in piece]
    return min(ends), max(ends)


class Annotator:
    def __init__(self, screen: Screen, groups: list[set[Fragments]]) -> None:
        """`groups` has all the right mentions, those that share words together."""
        self._screen, self._groups = screen, groups
        self._gold = {mention for group in groups for mention in group}
        self._tried: set[Fragment] = set()  # covers that have been drawn for splitting

    def correct(self) -> None:
        """It gives up on a document that doesn't come right, which the export then shows."""
        for _ in range(10 + 6 * (len(self._gold) + len(self._screen.drawn()))):
            drawn = self._screen.drawn()
            wrong = [x for x in drawn if x.fragments not in self._gold]
            missing = sorted(self._gold - {x.fragments for x in drawn})
            # In reading order, but what may still become a missing mention is left for that.
            useless = [x for x in wrong if not any(_meets(x.fragments, m) for m in missing)]
            if not wrong and not missing:
                if self._screen.text.strip():
                    self._screen.read_to_the_end()
                return
            if self._took_a_reading(drawn, missing):
                continue
            if useless and (
                useless[0].is_focused or not missing or useless[0].fragments < missing[0]
            ):
                self._remove(useless[0])
            else:
                self._make(missing, drawn)

    def _took_a_reading(self, drawn: list[Drawn], missing: list[Fragments]) -> bool:
        """If one that is on offer for a wrong mention saves gestures."""
        focused = next((x for x in drawn if x.is_focused and x.fragments not in self._gold), None)
        if not focused:
            return False
        near = [x for x in self._groups if _meets([cover([focused.fragments])], (cover(x),))]
        saves = {self._screen.phrase(m): len(m) * (m in missing) for group in near for m in group}
        gains = [sum(saves.get(x, -2) for x in reading) for reading in self._screen.readings()]
        if max(gains, default=0) <= 0:
            return False
        self._screen.take_reading(gains.index(max(gains)))
        return True

    def _remove(self, mention: Drawn) -> None:
        if mention.is_suggestion:
            self._screen.reject(mention)
            return
        if not mention.is_focused:
            self._screen.focus(mention)
        self._screen.press("Delete")

    def _make(self, missing: list[Fragments], drawn: list[Drawn]) -> None:
        screen, wanted = self._screen, missing[0]
        group = next(group for group in self._groups if wanted in group)
        whole = cover(group)
        by_hand = sum(len(mention) for mention in group if mention in missing)
        is_list = len(group) > 1 and _JOINER.search(screen.text, *whole)
        if is_list and by_hand > 2 and whole not in self._tried:
            self._tried.add(whole)
            screen.drag(whole)
            return

        focused = next((x.fragments for x in drawn if x.is_focused), ())
        own = self._difference(wanted, focused)
        if focused in group and len(own) == 1 and len(wanted) > 1 and (own[0] not in self._tried):
            self._tried.add(own[0])
            screen.drag(own[0], "Control")
            return

        near = [x for x in drawn if x.fragments not in self._gold and _meets(x.fragments, wanted)]
        if near:
            closest = min(near, key=lambda x: len(self._toggles(x, wanted)) - x.is_focused)
            toggles = self._toggles(closest, wanted)
            is_redrawn = closest.is_suggestion and (
                closest.is_focused or len(closest.fragments) == 1
            )
            if len(toggles) + (not closest.is_focused) < len(wanted) + (not is_redrawn):
                if not closest.is_focused:
                    screen.focus(closest)
                for piece in toggles:
                    screen.drag(piece, "Shift")
                return

        # The first drag replaces suggestions, so it should be on a wrong one and on no right one.
        right = [x.fragments for x in drawn if x.fragments in self._gold]
        first, *others = sorted(
            wanted,
            key=lambda piece: (
                any(_meets([piece], x) for x in right),
                not any(_meets([piece], x.fragments) for x in near),
            ),
        )
        screen.drag(first)
        for piece in others:
            screen.drag(piece, "Shift")

    def _toggles(self, have: Drawn, wanted: Fragments) -> Fragments:
        return self._difference(wanted, have.fragments) + self._difference(have.fragments, wanted)

    def _difference(self, one: Fragments, other: Fragments) -> Fragments:
        taken = {at for start, end in other for at in range(start, end)}
        left = [(at, at + 1) for start, end in one for at in range(start, end) if at not in taken]
        return components(self._screen.text, left)
