"""Times a terminology's searches and rankings through the API. It prints milliseconds."""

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

    from annotator.accounts.models import Membership, User
    from annotator.coding.models import Binding

    client, binding = Client(headers={"host": "localhost"}), Binding.objects.get()
    client.force_login(user := User.objects.create_user("benchmark"))
    Membership.objects.create(project=binding.label.project, user=user)
    ranker = binding.index and binding.index.ranker(hurried=True)
    if not ranker or not ranker.meaning:
        sys.exit("The terms have no index by meaning.")

    def timed(path: str, query: dict[str, str]) -> float:
        started = time.perf_counter()
        response = client.get(f"/api/v1/{path}/", query)
        if response.status_code != 200:
            sys.exit(f"{path} answered {response.status_code}.")
        return 1000 * (time.perf_counter() - started)

    terms, rng = json.loads(Path(sys.argv[1]).read_text()), random.Random(0)
    # Some of a term's words with one of another's, and each phrase only once.
    phrases = {" ".join([*x.split()[:3], rng.choice(terms).split()[0]]) for x in terms[:300]}
    picker = f"projects/{binding.label.project_id}/bindings/{binding.pk}/candidates"
    times = {
        "search": [timed("terminologies/1/search", query) for query in queries(terms)],
        "rank": [timed(picker, {"phrase": phrase}) for phrase in sorted(phrases)],
    }
    print(json.dumps(times))


if __name__ == "__main__":
    main()
