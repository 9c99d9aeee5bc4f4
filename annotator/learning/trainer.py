"""The process that trains, so that its memory returns and its death is only a failed job.

It reads one line of JSON, and writes a line for its progress now and then, and last a result or
an error. It knows nothing of the database.
"""

import json
import os
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import ml
from annotator.lifeline import end_with_parent
from ml.mentions import as_fragments

Say = Callable[..., None]


def _examples(listed: list[Any]) -> list[ml.Example]:
    return [
        ml.Example(text, [ml.Mention(label, as_fragments(pairs)) for label, pairs in mentions])
        for text, mentions in listed
    ]


def _scores(
    model: ml.Model, holdout: Sequence[ml.Example], renamed: Mapping[str, str]
) -> ml.Scores:
    def named(mention: ml.Mention) -> ml.Mention:
        return replace(mention, label=renamed.get(mention.label, mention.label))

    found = model.predict([example.text for example in holdout])
    each = (
        ml.score(example.text, example.mentions, [named(s.mention) for s in suggestions])
        for example, suggestions in zip(holdout, found, strict=True)
    )
    return sum(each, ml.Scores())


def _train(request: dict[str, Any], say: Say) -> dict[str, Any]:
    began, first_step = 0.0, 0  # of this process: a resumed training starts further on

    def on_progress(progress: ml.Progress) -> None:
        nonlocal began, first_step
        began, first_step = began or time.monotonic(), first_step or progress.step
        message = f"Training, loss {progress.loss:.3f}"
        if progress.step - first_step >= 10:
            pace = (time.monotonic() - began) / (progress.step - first_step)
            left = pace * (progress.steps - progress.step)
            message += f", about {left / 60:.0f} min left" if left > 90 else f", {left:.0f} s left"
        say(done=progress.step, total=progress.steps, message=message)

    examples, settings = _examples(request["train"]), ml.Settings(**request["settings"])
    model = ml.train(examples, settings, on_progress, checkpoint=request["checkpoint"])
    say(message="Scoring on the holdout")
    holdout = _examples(request["holdout"])
    model.calibrate(holdout)
    result = {"report": asdict(model.report), "scores": asdict(_scores(model, holdout, {}))}
    model.save(Path(request["folder"]))
    del model
    if request["current"]:
        with suppress(ml.ModelError):  # a damaged model is no rival
            rival = ml.load(request["current"])
            result["current_scores"] = asdict(_scores(rival, holdout, request["renamed"]))
    return result


def main() -> None:
    # Whatever a library prints must not be taken for one of these lines.
    channel = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def say(**fields: Any) -> None:
        print(json.dumps(fields), file=channel, flush=True)

    request = json.loads(sys.stdin.readline())
    end_with_parent(sys.stdin.fileno())
    os.nice(10)  # editing comes first
    try:
        say(result=_train(request, say))
    except ml.ModelError as error:
        say(error=str(error))
    except Exception as error:  # as a traceback it would reach the log, perhaps with text in it
        say(error=f"Training failed. {type(error).__name__}: {error}")


if __name__ == "__main__":
    main()
