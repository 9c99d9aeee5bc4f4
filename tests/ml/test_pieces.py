import tracemalloc

import pytest

from ml import label_errors
from ml.pieces import piece_at
from ml.selection import words_in
from ml.splitting import LONGEST_SENTENCE, split
from tests.support.corpus import POSTS, joined

SHAPES = {
    "prose": "I had a rash. It itched,\nand then it went. ",
    "no stops": "leg pain and ",
    "no blanks": "leg/pain-",
    "one word": "a",
    "short lines": "a\n",
}


@pytest.mark.parametrize("unit", SHAPES.values(), ids=SHAPES)
def test_pieces_hold_every_token_once(unit):
    text, start, spans = unit * (9000 // len(unit)), 0, []
    while start < len(text):
        piece, start = piece_at(text, 64, start, 1000)
        spans += [passage.spans for passage in piece]
    assert spans == [passage.spans for passage in split(text, 64)]


@pytest.mark.parametrize("unit", SHAPES.values(), ids=SHAPES)
def test_a_piece_of_a_megabyte_note_takes_little_memory(unit):
    text = unit * (1_000_000 // len(unit))
    tracemalloc.start()
    piece, _ = piece_at(text, 64, 500_000, 1000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 0 < sum(map(len, piece)) <= 1000 + LONGEST_SENTENCE
    assert peak < 3 * len(text)


def test_a_long_note_does_not_take_the_whole_budget_of_a_second_look():
    instances = list(label_errors._within_budget([joined(POSTS * 100), *POSTS]))
    assert len(instances) == 1 + len(POSTS)
    assert sum(words_in(x.text) for x in instances) < 6000
    assert all(m.quote(x.text).strip() for x in instances for m in x.mentions)
