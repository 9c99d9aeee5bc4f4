"""Asking an installation's picker about phrases, and how often it is right."""

import json
import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import environment_for, measure


class Picked(NamedTuple):
    candidates: list[str]
    brought: tuple[list[str], float] | None  # the codes that a mention comes with, and how likely


def picked(home: Path, terminology: str, asked: Sequence[tuple[str, str]]) -> list[Picked]:
    """Each is a mention's words and its document's text."""
    (file := home / "asked.json").write_text(json.dumps([terminology, asked]))
    said = measure([sys.executable, "-m", "benchmarks.picking", file], environment_for(home))
    return [Picked(*x) for x in json.loads(said.output.splitlines()[-1])]


def percent(hits: Sequence[bool]) -> float:
    return 100 * sum(hits) / len(hits)


def of_brought(found: Sequence[Picked], right: Sequence[Collection[str]]) -> dict[str, float]:
    """The share of mentions that come with codes, of those the right ones, and the calibration."""
    pairs = zip((x.brought for x in found), right, strict=True)
    brought = [(set(x[0]) <= set(own), x[1]) for x, own in pairs if x]
    gaps = [0.0] * 10
    for is_right, confidence in brought:
        gaps[min(int(10 * confidence), 9)] += confidence - is_right
    return {
        "brought": 100 * len(brought) / len(found),
        "brought_right": percent([is_right for is_right, _ in brought]),
        "calibration_error": sum(map(abs, gaps)) / len(brought),
    }
