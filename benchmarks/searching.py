"""Times a terminology's searches through the whole API, in this process. It prints milliseconds."""

import json
import os
import random
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import django

from benchmarks.invented_release import FIRST_CODE


def queries(terms: list[str]) -> Iterator[dict[str, str]]:
    """As people type: each keystroke of two words, a slip, a code, and within a branch."""
    rng = random.Random(0)
    for term in rng.sample(terms, min(len(terms), 60)):
        typed = " ".join(word[:5] for word in rng.sample(term.split(), 2))
        yield from ({"query": typed[:end]} for end in range(1, len(typed) + 1))
        longest = max(term.split(), key=len)
        yield {"query": term.replace(longest, f"{longest[:2]}x{longest[3:]}")}
        yield {"query": str(FIRST_CODE + rng.randrange(20_000))}
        yield {"query": typed, "branch": str(FIRST_CODE + 40)}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    django.setup()
    from django.test import Client

    from annotator.accounts.models import User

    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.create_user("benchmark"))
    times = []
    for query in queries(json.loads(Path(sys.argv[1]).read_text())):
        started = time.perf_counter()
        response = client.get("/api/v1/terminologies/1/search/", query)
        times.append(1000 * (time.perf_counter() - started))
        if response.status_code != 200:
            sys.exit(f"A search answered {response.status_code}.")
    print(json.dumps(times))


if __name__ == "__main__":
    main()
