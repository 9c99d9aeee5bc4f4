"""ShARe and i2b2, on invented files."""

import pytest

NOTE = "muscle pain and fatigue\nTakes Iron (twice) tablets,\n2 mg daily for anaemia.\n"
SHARE = (
    "T1\tDisease_Disorder 0 6;16 23\tmuscle fatigue\nN1\tReference T1 UMLS:C0000001\t\n"
    "T2\tDisease_Disorder 0 11\tmuscle pain\n"
    "N2\tReference T2 UMLS:NO_CONCEPT\tNo suitable concept\n"
)
OF_2013 = (
    "n.txt||Disease_Disorder||C0000001||0||6||16||23\nn.txt||Disease_Disorder||CUI-less||0||11\n"
)
OF_2014 = "n.txt|0-6,16-23|C0000001|no|null\nn.txt|0-11|CUI-less|no|null\n"
ENTRY = 'm="iron ... tablets" 2:1 2:1,2:3 2:3||do="2 mg" 3:0 3:1||mo="nm"||ln="list"\n'
SPELLINGS = [str, lambda x: "\ufeff" + x.replace("\n", "\r\n") + "\r\n", str.strip]


@pytest.mark.parametrize("spelled", SPELLINGS)
@pytest.mark.parametrize(("name", "content"), [("gold/n.txt", OF_2013), ("n.pipe.txt", OF_2014)])
def test_share(bench, name, content, spelled):
    assert bench.load({"notes/n.txt": NOTE, name: spelled(content)}, "--accepted").status == 0
    files = bench.export()
    assert {x: y for x, y in files.items() if x.startswith("notes/")} == {
        "notes/n.txt": NOTE,
        "notes/n.ann": SHARE,
    }


@pytest.mark.parametrize("spelled", SPELLINGS)
@pytest.mark.parametrize("name", ["11.m", "gold/11_gold.entries"])
def test_i2b2(bench, name, spelled):
    assert bench.load({"11": NOTE, name: spelled(ENTRY * 2)}, "--accepted").status == 0
    assert (
        bench.export()["11.ann"]
        == "T1\tMedication 30 34;43 50\tIron tablets\nT2\tDosage 52 56\t2 mg\n"
    )


def test_wrong_offsets_of_i2b2_are_repaired_or_flagged(bench):
    said = bench.load(
        {"11": NOTE, "11.m": 'm="iron" 2:2 2:2||f="weekly" 3:2 3:2||r="gout" 9:0 9:0\n'}
    ).text
    assert "11.m, line 1: The Medication was moved" in said
    assert "The Reason is not in the note" in said
    found = bench.document("11")["mentions"]
    assert [(x["fragments"], "weekly" in x["flag"]) for x in found] == [
        ([[30, 34]], False),
        ([[57, 62]], True),
    ]


@pytest.mark.parametrize(
    ("files", "said"),
    [
        (
            {"n.txt": NOTE, "n.pipe.txt": OF_2014 + "n.txt|70-999|CUI-less\n"},
            "n.pipe.txt, line 3: 70 to 999",
        ),
        ({"a/n.txt": NOTE, "b/n.txt": OF_2013[:-5]}, "b/n.txt, line 2"),
        ({"11": NOTE, "11.m": ENTRY + 'm="iron" 2:1'}, "11.m, line 2"),
        ({"n.txt": OF_2013}, "together with their note"),
        ({"11.m": ENTRY}, "There is no 11.txt"),
        (
            {"n.txt": NOTE, "n.pipe": OF_2014 + "other.txt|0-6|CUI-less"},
            "line 3: It is of another note",
        ),
    ],
)
def test_a_bad_file_is_refused_with_its_line(bench, files, said):
    status, text = bench.load(files)
    assert (status, said in text, bench.project.documents.count()) == (1, True, 0), text


def test_share_finds_its_own_note_also_after_an_editor_has_saved_that(bench):
    note = "\ufeff" + NOTE.replace("\n", "\r\n")
    bench.load({"a/n.txt": NOTE, "b/n.txt": note, "b/n.pipe.txt": "n.txt|67-74|null\n"})
    [mention] = bench.document("b/n")["mentions"]
    assert (note[slice(*mention["fragments"][0])], bench.document("a/n")["mentions"]) == (
        "anaemia",
        [],
    )


def test_i2b2s_notes_load_also_with_a_dot_or_with_no_entries(bench):
    bench.load({"11.2": NOTE, "11.2.m": ENTRY, "12": "Nothing yet."})
    assert [len(bench.document(name)["mentions"]) for name in ("11.2", "12")] == [2, 0]
