"""Which mentions medspaCy's ConText negates, with its own tokens, sentences and rules.

It is a script for an environment of its own, since medspaCy needs older libraries than Suture. It
reads a JSON file of texts, each with its mentions' spans, and prints a truth value for each span.
"""

import json
import sys
from pathlib import Path

import medspacy


def main() -> None:
    nlp = medspacy.load(medspacy_enable=["medspacy_tokenizer", "medspacy_pyrush"])
    context = nlp.add_pipe("medspacy_context", config={"input_span_type": "group"})
    found = []
    for text, spans in json.loads(Path(sys.argv[1]).read_text()):
        document = nlp(text, disable=["medspacy_context"])
        own = [document.char_span(*span, "FINDING", alignment_mode="expand") for span in spans]
        document.spans["medspacy_spans"] = own
        context(document)
        found.append([bool(span._.is_negated) for span in own])
    print(json.dumps(found))


if __name__ == "__main__":
    main()
