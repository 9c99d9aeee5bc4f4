"""Scores as a command prints them."""

from collections.abc import Mapping

_TITLES = {
    "all": "All mentions",
    "sentences_with_discontinuous": "Sentences with a discontinuous mention",
    "discontinuous_only": "Discontinuous mentions only",
    "attributes": "Attributes",
    "links": "Links",
    "codes": "Codes",
}


def score_table(scores: Mapping[str, Mapping[str, float]]) -> str:
    lines = [f"{'':40}{'Precision':>10}{'Recall':>8}{'F1':>8}{'Gold':>8}{'Predicted':>11}"]
    for name, title in _TITLES.items():
        if (row := scores.get(name)) is None:
            continue
        lines.append(
            f"{title:40}{row['precision']:10.2f}{row['recall']:8.2f}{row['f1']:8.2f}"
            f"{row['gold']:8}{row['predicted']:11}"
        )
    return "\n".join(lines)
