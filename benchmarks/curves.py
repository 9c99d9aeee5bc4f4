"""F1 against words annotated: reading such curves between their points, and drawing them."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import mean
from typing import NamedTuple

_COLOURS = ("#0f6b66", "#b4642a")
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 620, 20, 300


class Curve(NamedTuple):
    points: list[tuple[float, float]]  # words and F1

    @property
    def last_words(self) -> float:
        return self.points[-1][0]

    @property
    def last_f1(self) -> float:
        return self.points[-1][1]

    def at(self, words: float) -> float:
        """On the straight lines between its points, from no words and no F1. Level after them."""
        for (before, low), (after, high) in pairwise([(0.0, 0.0), *self.points]):
            if words <= after:
                return low + (high - low) * (words - before) / (after - before)
        return self.last_f1

    def words_for(self, f1: float) -> float | None:
        """With which it first has that F1."""
        for (before, low), (after, high) in pairwise([(0.0, 0.0), *self.points]):
            if high >= f1:
                return before + (after - before) * (f1 - low) / (high - low)
        return None

    def mean_f1(self, first: float, last: float) -> float:
        """Between two numbers of words. It is steadier than any one point."""
        return mean(self.at(first + (last - first) * percent / 100) for percent in range(101))


def shared_words(curves: Sequence[Curve]) -> tuple[float, float]:
    """The first and the last number of words that lie within every curve."""
    return max(x.points[0][0] for x in curves), min(x.last_words for x in curves)


def mean_curve(curves: Sequence[Curve]) -> Curve:
    first, last = shared_words(curves)
    places = sorted({x for curve in curves for x, _ in curve.points if first <= x <= last})
    return Curve([(words, mean(curve.at(words) for curve in curves)) for words in places])


def plot(curves: Mapping[str, Curve]) -> str:
    """As SVG."""
    scores = [f1 for curve in curves.values() for _, f1 in curve.points]
    low, high = int(min(scores) // 5 * 5), int(max(scores) // 5 * 5 + 5)
    most = max(curve.last_words for curve in curves.values())

    def x(words: float) -> int:
        return round(_LEFT + (_RIGHT - _LEFT) * words / most)

    def y(f1: float) -> int:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (f1 - low) / (high - low))

    def text(left: int, top: int, words: object, anchor: str = "middle", fill: str = "#444") -> str:
        return f'<text x="{left}" y="{top}" text-anchor="{anchor}" fill="{fill}">{words}</text>'

    parts = ['<rect width="640" height="350" fill="#fff"/>']
    for f1 in range(low, high + 1, 5):
        parts += [f'<path d="M{_LEFT} {y(f1)}H{_RIGHT}" stroke="#ddd"/>']
        parts += [text(_LEFT - 8, y(f1) + 4, f1, "end")]
    parts += [text(x(words), _BOTTOM + 18, f"{words:,}") for words in range(0, int(most), 2500)]
    parts += [
        text(x(most / 2), _BOTTOM + 40, "Words annotated"),
        text(16, y((low + high) / 2), "F1"),
    ]
    for row, ((name, curve), colour) in enumerate(zip(curves.items(), _COLOURS, strict=True)):
        line = " ".join(f"{x(words)},{y(f1)}" for words, f1 in curve.points)
        parts += [f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2.5"/>']
        parts += [text(_RIGHT, _BOTTOM - 36 + 20 * row, name, "end", colour)]
    opening = 'xmlns="http://www.w3.org/2000/svg" width="640" height="350" font-size="13"'
    return "\n".join([f'<svg {opening} font-family="sans-serif">', *parts, "</svg>\n"])
