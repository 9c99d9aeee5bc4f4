"""The demo's first model, by today's code and by the released commit's.

Each run leaves out another quarter of the demo's accepted documents, and is scored on that.
Only today's code learns their attributes and links too, and that time counts against it.
"""

import ml
from annotator.demo.documents import demo_documents
from annotator.formats.learnable import learnable
from benchmarks import measures
from benchmarks.released import train_and_predict
from ml.mentions import as_mentions

_RUNS = 4


def demo_examples() -> list[ml.Example]:
    return [
        ml.Example(
            x.text,
            [ml.Mention(one.label, one.fragments) for one in work.mentions],
            list(learnable(work.mentions, work.details)),
        )
        for x in demo_documents()
        if (work := x.annotations) and x.status == "accepted"
    ]


def first_model() -> dict[str, float]:
    examples = demo_examples()
    seconds = {"first_model": 0.0, "released_first_model": 0.0}
    scores = dict.fromkeys(seconds, ml.Scores())
    for run in range(_RUNS):
        scored = examples[run::_RUNS]
        train = [example for at, example in enumerate(examples) if at % _RUNS != run]
        for name in seconds:
            texts, released = [x.text for x in scored], name.startswith("released")
            result = train_and_predict(train, texts, run, released=released)
            seconds[name] += result["seconds"] / _RUNS
            scores[name] += measures.scores(scored, map(as_mentions, result["found"]))
    return {
        "first_model_vs_released": seconds["first_model"] / seconds["released_first_model"],
        **{f"{name}_seconds": value for name, value in seconds.items()},
        **{f"{name}_f1": value.all.f1 for name, value in scores.items()},
    }
