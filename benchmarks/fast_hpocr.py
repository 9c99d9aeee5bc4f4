"""FastHPOCR's mentions for some texts. It runs in an environment of its own, and prints JSON.

fast_hpocr.py ONTOLOGY INDEX_FOLDER TEXT…
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path

from FastHPOCR.HPOAnnotator import HPOAnnotator
from FastHPOCR.IndexHPO import IndexHPO


def _cluster_lister() -> Callable[[str, dict[str, str]], list[str]]:
    """It gives the same lists as FastHPOCR's own method, which takes half an hour over them."""
    members: dict[str, list[str]] = {}

    def words_of(cluster: str, clusters: dict[str, str]) -> list[str]:
        if not members:
            for word, its in clusters.items():
                members.setdefault(its, []).append(word)
        return list(members.get(cluster, ()))

    return words_of


def main() -> None:
    ontology, folder, *files = sys.argv[1:]
    if not (index := Path(folder, "hp.index")).exists():
        index.parent.mkdir(parents=True, exist_ok=True)
        indexer = IndexHPO(ontology, folder)
        indexer.crIndexKB.compileClusterList = _cluster_lister()
        indexer.index()
    annotator = HPOAnnotator(str(index))
    found = [annotator.annotate(Path(file).read_bytes().decode()) for file in files]
    print(json.dumps([[(x.startOffset, x.endOffset, x.hpoUri) for x in some] for some in found]))


if __name__ == "__main__":
    main()
