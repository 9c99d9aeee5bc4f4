import json

import pytest

from annotator.errors import UserError
from tests.support.files import write

GOLD = {
    "a.txt": "muscle pain and fatigue",
    "a.ann": "T1\tADR 0 6;7 11\tmuscle pain\nT2\tADR 0 6;16 23\tmuscle fatigue\n",
    "sub/b.txt": "calmex",
    "sub/b.ann": "T1\tDrug 0 6\tcalmex\n",
}


def test_scores_of_two_folders(bench, tmp_path):
    gold = write(tmp_path / "gold", GOLD)
    predicted = write(tmp_path / "predicted", {"a.ann": "T7\tADR 0 11\tmuscle pain\n"})
    table = bench.run("score", gold, predicted).text
    assert "100.00   33.33   50.00" in table
    assert "1 of 2 documents have no predicted .ann" in table
    said = bench.run("score", gold, predicted, "--json", "--labels", "ADR").text
    scores = json.loads(said.splitlines()[0])
    assert (scores["all"]["f1"], scores["discontinuous_only"]["gold"]) == (66.67, 1)


def test_a_broken_file_is_named(bench, tmp_path):
    predicted = write(tmp_path / "predicted", {"a.ann": "T1\tADR 0 99\tx\n"})
    with pytest.raises(UserError, match=r"predicted/a\.ann, line 1: T1 ends at 99"):
        bench.run("score", write(tmp_path / "gold", GOLD), predicted)
