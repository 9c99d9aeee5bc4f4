import re
from importlib import import_module
from itertools import accumulate

import pytest
from django.apps import apps
from django.db import connection

from annotator.annotations.models import Mention
from ml.mentions import words_at

TERMS = "code,term,synonyms\n1,Hypokalemia,\n2,Hyperkalemia,\n3,Hypoglycemia,hypo\n4,Kalemia,\n"
TEXT = "hypo- and hyperkalemia"


@pytest.fixture
def binding(bench, load_terms, bind, settings):
    settings.SUTURE_EMBEDDER = "none"
    load_terms(TERMS, "two")
    bench.load({"a.txt": TEXT, "a.ann": "T1\tADR 0 4;15 22\thypo kalemia\n"})
    return bind(finds_mentions=False)


def test_the_whole_words_code_is_suggested_for_a_drawn_mention(bench, binding):
    drawn = [{"label": "ADR", "fragments": [[0, 4], [15, 22]]}]
    path = f"documents/{bench.document('a')['id']}/suggested-details/"
    details = bench.post(path, {"mentions": drawn}).json()["suggested_details"]
    assert [x["name"] for x in details if x["kind"] == "code"] == ["T:1"]


def test_the_whole_words_code_is_proposed_for_an_uncoded_phrase(bench, binding):
    [proposal] = bench.get(f"{binding}/proposals/")
    assert (proposal["phrase"], proposal["codes"][0]["term"]) == ("hypokalemia", "Hypokalemia")


def test_a_phrase_that_was_stored_in_parts_is_joined_by_the_upgrade(binding):
    Mention.objects.update(phrase="hypo kalemia")
    migration = import_module("annotator.annotations.migrations.0021_split_words_joined")
    migration.join_split_words(apps, connection.schema_editor())
    assert Mention.objects.get().phrase == "hypokalemia"


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        ("[hypo]- and hyper[kalemia]", "hypokalemia"),
        ("[hyper]kalemia or -[natremia]", "hypernatremia"),
        ("[drug]-induced or -[related rash]", "drug-related rash"),
        ("[pre]- and post-[operative]", "pre-operative"),
        ("[胸部]、[疼痛]", "胸部疼痛"),
        ("[leg]s and arms [ache]", "leg ache"),
        ("[muscle] pain and [fatigue]", "muscle fatigue"),
    ],
)
def test_only_the_parts_of_one_word_are_joined(marked, words):
    pieces = re.split(r"[][]", marked)
    a, b, c, d, _ = accumulate(map(len, pieces))
    assert words_at("".join(pieces), [(a, b), (c, d)]) == words
