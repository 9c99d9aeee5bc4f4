"""FastHPOCR's mentions for some texts. It runs in an environment of its own, and prints JSON.

fast_hpocr.py ONTOLOGY INDEX_FOLDER TEXT…
"""

import json
import sys
from pathlib import Path

from FastHPOCR.HPOAnnotator import HPOAnnotator
from FastHPOCR.IndexHPO import IndexHPO


def main() -> None:
    ontology, folder, *files = sys.argv[1:]
    if not (index := Path(folder, "hp.index")).exists():
        index.parent.mkdir(parents=True, exist_ok=True)
        IndexHPO(ontology, folder).index()
    annotator = HPOAnnotator(str(index))
    found = [annotator.annotate(Path(file).read_bytes().decode()) for file in files]
    print(json.dumps([[(x.startOffset, x.endOffset, x.hpoUri) for x in some] for some in found]))


if __name__ == "__main__":
    main()
