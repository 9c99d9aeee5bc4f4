"""What the picker offers for phrases, and the code that they come with. It prints JSON.

Its argument is a file with a terminology's name, and pairs of a phrase and its document's text.
"""

import json
import os
import sys
from pathlib import Path

import django


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    django.setup()
    from annotator.coding.models import Binding
    from annotator.coding.ranking import CodeRanker

    name, asked = json.loads(Path(sys.argv[1]).read_text())
    ranker, found = CodeRanker(Binding.objects.get(terminology__name=name), hurried=False), []
    for phrase, text in asked:
        proposed = ranker.proposals([phrase], text).get(phrase)
        brought = ([x.code for x in proposed.codes], proposed.confidence) if proposed else None
        found.append(([x.code for x in ranker.candidates(phrase, text)], brought))
    print(json.dumps(found))


if __name__ == "__main__":
    main()
