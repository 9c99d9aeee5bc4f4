"""How a comparison was run, in words that go wherever its figures do."""

from collections.abc import Sequence
from typing import Any

from annotator.comparison.models import Compared, Comparison
from annotator.wording import count
from ml.presets import NO_ENCODER, PRESETS


def summary_of(comparison: Comparison, rows: Sequence[Compared]) -> str:
    given, scored = comparison.job.parameters, sum(row.fold is not None for row in rows)
    labels = ", ".join(given["labels"]) or "all labels"
    said = [f"{count(len(rows), 'accepted document')}, with {labels}."]
    if comparison.runs:
        how = (
            f"By {given['folds']}-fold cross-validation"
            if given["folds"]
            else f"Scored on {count(scored, 'document')} of the holdout"
        )
        reports = {system: report for system, _, report in comparison.runs}
        said.append(f"{how}, with seed {comparison.settings['seed']}.")
        said += [f"{system} {_encoder_in(report)}." for system, report in reports.items()]
        if epochs := comparison.settings["epochs"]:
            said.append(
                f"Each was held to {count(epochs, 'epoch')} in place of its own number, so a low "
                "score may only mean that it needs more."
            )
        said += dict.fromkeys(report["notice"] for report in reports.values())
    return " ".join(filter(None, said))


def _encoder_in(report: dict[str, Any]) -> str:
    if report["encoder"] == NO_ENCODER:
        return "has no encoder"
    if report["preset"] and PRESETS[report["preset"]].network == "flat":
        return f"fine-tunes {report['encoder']}"
    return f"reads a frozen {report['encoder']}"
