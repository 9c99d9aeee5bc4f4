"""Train `fast` and predict, with whichever `ml` comes first on the path. It reads and prints JSON.

It uses only what the released library has, unless the examples have details.
"""

import json
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import ml


def _example(text: str, mentions: list[Any], details: list[Any]) -> ml.Example:
    own = [ml.Mention(label, tuple(map(tuple, fragments))) for label, fragments in mentions]
    if not details:
        return ml.Example(text, own)
    from ml.mentions import as_details

    return ml.Example(text, own, as_details(details))


def main() -> None:
    request = json.load(sys.stdin)
    started = time.perf_counter()
    examples = [_example(*parts) for parts in request["train"]]
    model = ml.train(examples, ml.Settings(preset="fast", seed=request["seed"]))
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder, "model"))
    seconds = time.perf_counter() - started
    if model.report.notice:
        sys.exit(model.report.notice)
    predicted = model.predict(request["texts"])
    found = [[(x.mention.label, x.mention.fragments) for x in some] for some in predicted]
    print(json.dumps({"seconds": seconds, "found": found}))


if __name__ == "__main__":
    main()
