import math

import pytest

from ml import Counts, Example, Mention, Scores, score
from ml.analysis.significance import bootstrap, p_values
from ml.analysis.traits import traits_of
from ml.analysis.whole import Read, analyse, folds_of
from tests.ml.test_encodings import example

GOLD = [
    example("muscle pain and fatigue\nrash", "muscle pain", "muscle…fatigue", "rash"),
    example("hip/leg ache, liver is big", "hip…ache", "leg ache", "liver…big"),
]
FOUND = [
    {"a": ["muscle pain", "muscle…fatigue"], "b": ["muscle pain and fatigue", "rash"]},
    {"a": ["hip", "leg ache", "is"], "b": ["leg ache"]},
]
READ = [
    Read(gold, fold, {name: example(gold.text, *x).mentions for name, x in found.items()})
    for fold, (gold, found) in enumerate(zip(GOLD, FOUND, strict=True))
]


def values(title, scoring="strict"):
    [table] = [x for x in analyse(READ, ["a", "b"])[0] if (x.title, x.scoring) == (title, scoring)]
    return {row.title: [cell.value for cell in row.cells] for row in table.rows}


def test_a_crossing_coordination_has_multiple_overlaps():
    gold = example(
        "joint or muscle pain/ache", "joint…pain", "joint…ache", "muscle pain", "muscle…ache"
    )
    traits = traits_of(gold.text, gold.mentions)[gold.mentions[1]]
    assert (traits.length, traits.interval, "multiple overlaps" in traits.groups) == (2, 4, True)


def test_the_corpus_is_described():
    found = {title: own[0] for title, own in values("The corpus", "").items()}
    assert list(found.values()) == pytest.approx(
        [2, 13, 3, 6, 3, 11 / 6, 2, 5 / 3, 3, 0, 0, 1, 1, 1, 0, 2]
    )


def test_strict_scores_are_the_librarys():
    for column, system in enumerate("ab", start=1):
        own = sum(
            (score(x.example.text, x.example.mentions, x.found[system]) for x in READ), Scores()
        )
        wanted = [
            getattr(x, name) for x in vars(own).values() for name in ("precision", "recall", "f1")
        ]
        assert [row[column] or 0 for row in values("Scores").values()] == wanted


def test_relaxed_scores_pair_each_mention_once():
    assert values("Scores", "relaxed")["All: F1"] == [6, 200 * 4 / 11, 200 * 3 / 9]


def test_breakdowns():
    assert values("F1 by overlap")["Left overlap"] == [1, 100, 0]
    assert values("F1 by overlap")["Multiple overlaps"] == [0, None, None]
    assert values("Recall by interval length")["2"] == [2, 50, 0]
    assert values("Who gets it right") == {"a and b": [1, 2, 1, 2]}
    assert values("Strict F1 by fold", "")["Fold 1"] == [80, 40]


def test_a_count_opens_so_many_examples():
    tables, cases = analyse(READ, ["a", "b"])
    cells = [cell for table in tables for row in table.rows for cell in row.cells]
    counts = [cell for cell in cells if isinstance(cell.value, int) and cell.examples]
    assert len(counts) > 50
    for cell in counts:
        taken = [
            x
            for own in cases
            for x in own
            if any(q.takes(x.groups, x.verdicts) for q in cell.examples)
        ]
        assert len(taken) == cell.value


def test_equal_texts_share_a_fold():
    folds = folds_of(list("abcdefab"), 3, seed=0)
    assert (folds[:2], sorted(folds[:6])) == (folds[6:], [0, 0, 1, 1, 2, 2])


def test_the_bootstrap_is_paired():
    first = [Counts(100, 100, right) for right in range(10, 90, 5)]
    second = [Counts(100, 100, x.right - 1 - x.right % 2) for x in first]
    difference, low, high = bootstrap(first, second)
    assert 1 < low < difference == pytest.approx(1.5)
    assert difference < high < 2


def test_the_tests_give_known_values():
    assert p_values([1, 2, 3], [4, 6, 8]) == pytest.approx((0.0495, 0.0202), abs=1e-4)
    assert all(map(math.isnan, p_values([5, 5], [5, 5])))


def test_a_fold_with_nothing_to_find_is_no_failure():
    tables, _ = analyse([*READ, Read(example("well"), 2, {"a": [], "b": []})], ["a", "b"])
    [folds] = [table for table in tables if table.title == "Strict F1 by fold"]
    assert [row.title for row in folds.rows] == ["Fold 1", "Fold 2", "Mean", "Standard deviation"]


@pytest.mark.parametrize(
    ("a", "b", "ahead"),
    [
        ("y" * 12, "n" * 12, "a"),
        ("n" * 12, "y" * 12, "b"),
        ("y" * 7 + "n" * 5, "n" * 7 + "y" * 5, "unclear"),
        ("y" * 9, "n" * 9, "too few documents"),
    ],
)
def test_a_system_is_ahead_only_beyond_chance(a, b, ahead):
    gold = [Mention("ADR", ((0, 4),))]
    read = [
        Read(Example(f"rash {at}", gold), 0, {"a": gold * (x == "y"), "b": gold * (y == "y")})
        for at, (x, y) in enumerate(zip(a, b, strict=True))
    ]
    [table] = [x for x in analyse(read, ["a", "b"])[0] if x.title == "Is the difference real?"]
    assert table.rows[0].cells[0].value == ahead
