from pathlib import Path

from tests.support import files
from tests.support.word import docx, paragraph, run, tag

WORD_FILE = Path(__file__).parent / "cases/word-checkboxes/input/note.docx"


def test_a_word_file_never_replaces_the_text_that_an_earlier_version_read(bench, tmp_path):
    earlier = {
        "note.txt": "Symptoms:  chest pain  nausea  seizures\n",
        "note.ann": "T1\tADR 23 29\tnausea\n",
    }
    bench.run("load", "P", files.write(tmp_path / "earlier", earlier), "--accepted")
    said = bench.run("load", "P", WORD_FILE)
    assert (said.status, "which is kept" in said.text) == (1, True)
    assert earlier.items() <= bench.export("--all").items()


def test_what_a_word_file_lost_is_said_to_those_who_annotate_it(bench):
    bench.load({"a.docx": docx(paragraph(run("Warfarin 5 mg", tag("strike"))))})
    assert "struck-through" in bench.colleague("ann").document("a")["caution"]
