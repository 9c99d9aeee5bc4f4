"""The process that trains, so that its memory returns and its death is only a failed job.

It reads one line of JSON, and writes a line for its progress now and then, and last a result or
an error. It knows nothing of the database.
"""

import errno
import json
import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, astuple
from heapq import nlargest
from pathlib import Path
from typing import Any

import ml
from annotator.learning.training.evaluation import as_judged, read, scores_by_type, scores_of
from annotator.parent_watchdog import end_with_parent
from annotator.tuning import tune_process
from ml.details.comparison import Contest, compare
from ml.details.scheme import Scheme
from ml.interface import OnProgress
from ml.label_errors import STRONG, cross_examine
from ml.mentions import TypeKey, as_details, as_mentions, plain_detail
from ml.promotion import judge
from ml.storage import read_manifest

Say = Callable[..., None]
NO_ROOM = "The disk has no room for the new model. Free some space, and train again."
_LATER_STAGES = {
    "unread": "Learning from unread documents",
    "details": "Learning attributes and links",
}


def _example(
    text: str, mentions: list[Any], details: Sequence[Any] = (), others: Sequence[Any] = ()
) -> ml.Example:
    unannotated = {(kind, name) for kind, name in others}
    return ml.Example(text, as_mentions(mentions), as_details(details), unannotated)


def _examples(listed: list[Any]) -> list[ml.Example]:
    return [_example(*parts) for parts in listed]


def _reporter(say: Say) -> OnProgress:
    began, first = 0.0, 0.0  # of this process: a resumed training starts further on

    def on_progress(progress: ml.Progress) -> None:
        nonlocal began, first
        if progress.stage in _LATER_STAGES:
            say(done=progress.step, total=progress.steps, message=_LATER_STAGES[progress.stage])
            return
        share = progress.step / progress.steps
        began, first = began or time.monotonic(), first or share
        message = "Learning the mentions"
        if (share - first) * progress.steps >= 10:
            left = (time.monotonic() - began) / (share - first) * (1 - share)
            message += f", about {left / 60:.0f} min left" if left > 90 else f", {left:.0f} s left"
        say(done=progress.step, total=progress.steps, message=message)

    return on_progress


def _train(request: dict[str, Any], say: Say) -> dict[str, Any]:
    start = None
    if request["start"] and request["settings"]["system"] == "transition":
        with suppress(ml.ModelError):  # a damaged model is no start
            if ml.load(request["start"]["folder"]).report.system == "transition":
                start = ml.Start(**request["start"], renamed=request["renamed"])
    examples, settings = _examples(request["train"]), ml.Settings(**request["settings"])
    model = ml.train(
        examples,
        settings,
        _reporter(say),
        start=start,
        unlabelled=ml.Unlabelled(**request["unlabelled"]),
        checkpoint=request["checkpoint"],
    )
    say(message="Testing the model")
    model.calibrate(_examples(request["holdout"]))
    contests = _contests(model, request)
    if model.heads:
        model.heads.taken_over = [key for key, contest in contests.items() if contest.is_won]
        model.heads.withheld = [key for key, contest in contests.items() if contest.is_lost]
    model.save(Path(request["folder"]))
    return _judged(model, request, contests) | {"continued": start is not None}


def _import(request: dict[str, Any], say: Say) -> dict[str, Any]:
    say(message="Testing the model")
    try:
        model = ml.load(request["folder"])
        model.predict(["It has to read something, even if there is no holdout."])
    except Exception as error:  # its settings may be anything
        cause = str(error).replace(request["folder"], "it")
        raise ml.ModelError(f"{request['name']} can't be used. {cause}") from error
    return _judged(model, request, _contests(model, request)) | {"continued": False}


def _contests(model: ml.Model, request: dict[str, Any]) -> dict[TypeKey, Contest]:
    return compare(model, _examples(request["holdout"]), Scheme.from_json(request["scheme"]))


def _judged(
    model: ml.Model, request: dict[str, Any], contests: dict[TypeKey, Contest]
) -> dict[str, Any]:
    scheme = Scheme.from_json(request["scheme"])
    holdout, rival = as_judged(_examples(request["holdout"]), scheme), None
    found = read(model, holdout, scheme)
    scores = scores_of(holdout, found, request["aided"])
    if scores and contests:
        scores["types"] = scores_by_type(contests, model.heads, scheme)
    aided = {at for at, is_aided in enumerate(request["aided"]) if is_aided}
    if request["current"]:
        with suppress(ml.ModelError):  # a damaged model is no rival
            rival = read(ml.load(request["current"]), holdout, scheme)
    return {
        "report": asdict(model.report),
        "labels": read_manifest(Path(request["folder"]))["labels"],
        "scores": scores,
        "verdict": judge(holdout, found, rival, aided=aided, rival=request["rival"]),
    }


def _read(request: dict[str, Any], say: Say) -> dict[str, Any]:
    """With a model that is not kept."""
    examples, settings = _examples(request["train"]), ml.Settings(**request["settings"])
    model = ml.train(examples, settings, _reporter(say), checkpoint=request["checkpoint"])
    say(message="Reading")
    found = [[astuple(one.mention) for one in some] for some in model.predict(request["texts"])]
    return {"found": found, "report": asdict(model.report)}


def _dispute(request: dict[str, Any], say: Say) -> dict[str, Any]:
    sides = _examples(request["train"]), _examples(request["holdout"])
    found = cross_examine(*sides, ml.Settings(**request["settings"]), _reporter(say))
    every = ((at, x) for at, some in enumerate(found) for x in some if x.strength >= STRONG)
    return {
        "disputes": [
            (
                at,
                x.strength,
                *([astuple(m) for m in side] for side in (x.annotated, x.proposed)),
                [
                    list(map(plain_detail, side))
                    for side in (x.annotated_details, x.proposed_details)
                ]
                if x.annotated_details or x.proposed_details
                else [],
            )
            for at, x in nlargest(request["most"], every, key=lambda pair: pair[1].strength)
        ]
    }


def _explained(error: Exception) -> str:
    if isinstance(error, ml.ModelError):
        return str(error)
    # safetensors has an error class of its own, with the system's words in it.
    if any(os.strerror(x) in str(error) for x in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)):
        return NO_ROOM
    return f"Training failed. {type(error).__name__}: {error}"


def answer(request: dict[str, Any], say: Say) -> None:
    task = {"train": _train, "import": _import, "read": _read, "dispute": _dispute}[request["task"]]
    try:
        say(result=task(request, say))
    except Exception as error:  # as a traceback it would reach the log, perhaps with text in it
        say(error=_explained(error))


def main() -> None:
    # Whatever a library prints must not be taken for one of these lines.
    channel = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def say(**fields: Any) -> None:
        print(json.dumps(fields), file=channel, flush=True)

    request = json.loads(sys.stdin.readline())
    end_with_parent(sys.stdin.fileno())
    tune_process()
    os.nice(10)  # editing comes first
    answer(request, say)


if __name__ == "__main__":
    main()
