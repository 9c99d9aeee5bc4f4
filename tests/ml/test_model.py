import json
import shutil
from itertools import permutations

import pytest

import ml
from benchmarks.tiny_encoder import WINDOW
from ml import pieces
from tests.support.corpus import FEELINGS, POSTS, SITES, joined

UNSEEN, SEEN = POSTS[::7], [post for at, post in enumerate(POSTS) if at % 7]
TEXTS = [post.text for post in UNSEEN]


def mentions_of(model, texts):
    return [{suggestion.mention for suggestion in found} for found in model.predict(texts)]


@pytest.fixture(scope="module")
def model(tiny_encoder):
    return ml.train(SEEN, ml.Settings(preset="fast", encoder=str(tiny_encoder)))


def test_it_learns_overlapping_and_discontinuous_mentions_of_two_labels(model):
    assert mentions_of(model, TEXTS) == [set(post.mentions) for post in UNSEEN]
    assert model.find(TEXTS) == [list(post.mentions) for post in UNSEEN]
    assert all(0.5 < s.confidence <= 1 for found in model.predict(TEXTS) for s in found)


@pytest.mark.parametrize("between", ["\n", " "])
def test_a_long_text_read_in_pieces_gets_the_same_suggestions(model, between):
    text, start, found = between.join(TEXTS * 8), 0, []
    while start < len(text):
        opinion, start = model.weigh_piece(text, start, 500)
        assert 0 < len(opinion.suggestions) < 50
        found += opinion.suggestions
    [whole] = model.predict([text])
    assert [s.mention for s in found] == [s.mention for s in whole]
    assert [s.confidence for s in found] == pytest.approx([s.confidence for s in whole], abs=0.02)


def test_scoring_and_surprise_are_the_same_in_small_pieces(model, monkeypatch):
    note = joined(UNSEEN * 4)
    found, [surprise] = mentions_of(model, [note.text, *TEXTS]), model.surprise([note])
    monkeypatch.setattr(pieces, "_TOKENS", 100)
    assert mentions_of(model, [note.text, *TEXTS]) == found
    assert model.surprise([note]) == [pytest.approx(surprise, abs=0.2)]


def test_it_learns_crossing_nested_and_twice_labelled_mentions(tiny_encoder):
    def post(one, other, feelings):
        text = f"I have {one} and {other} {feelings[0]} / {feelings[1]} daily."
        at = {x: (text.index(x), text.index(x) + len(x)) for x in (one, other, *feelings)}
        crossing = [ml.Mention("ADR", (at[a], at[b])) for a in (one, other) for b in feelings]
        parts = [ml.Mention(label, (at[one],)) for label in ("Site", "First")]
        return ml.Example(text, crossing + parts)

    posts = [post(*sites, feelings) for sites in permutations(SITES, 2) for feelings in FEELINGS]
    model = ml.train(posts[1:], ml.Settings(encoder=str(tiny_encoder)))
    [found] = mentions_of(model, [posts[0].text])
    assert ml.score(posts[0].text, posts[0].mentions, found).all == ml.Counts(6, 6, 6)


def test_where_annotators_differ_the_other_reading_is_the_first_alternative(tiny_encoder):
    post = POSTS[0]
    drug, first, shared = post.mentions
    apart = ml.Mention("ADR", shared.fragments[1:])
    other = ml.Example(post.text, [drug, first, apart])
    model = ml.train(
        [post, other, other, other, other, other] * 3, ml.Settings(encoder=str(tiny_encoder))
    )
    [found] = model.predict([post.text])
    assert [s.mention for s in found] == [drug, first, apart]
    assert found[2].alternatives[0] == (first, shared)
    assert found[2].confidence < found[0].confidence


def test_calibration_follows_the_holdout_and_changes_no_suggestion(model, tmp_path):
    model.save(tmp_path / "before")
    copy = ml.load(tmp_path / "before")
    copy.calibrate(
        [ml.Example(post.text, post.mentions[at % 2 :: 2]) for at, post in enumerate(POSTS)]
    )
    copy.save(tmp_path / "after")
    assert mentions_of(copy, TEXTS) == mentions_of(model, TEXTS)
    found = ml.load(tmp_path / "after").predict(TEXTS)
    assert all(0.35 < s.confidence < 0.65 for some in found for s in some)


@pytest.mark.parametrize("has_encoder", [True, False])
def test_the_papers_network_learns_saves_and_loads(tiny_encoder, tmp_path, has_encoder):
    encoder = str(tiny_encoder) if has_encoder else "none"
    trained = ml.train(SEEN, ml.Settings(preset="paper", encoder=encoder, epochs=8))
    trained.save(tmp_path / "m")
    loaded = ml.load(tmp_path / "m")
    assert mentions_of(loaded, TEXTS) == [set(post.mentions) for post in UNSEEN]
    assert loaded.predict(TEXTS) == trained.predict(TEXTS)
    assert (loaded.report.actions, loaded.report.notice) == ("six", "")


def test_without_a_hub_the_papers_network_stands_in_unless_an_encoder_was_named(
    tmp_path, monkeypatch
):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    report = ml.train(SEEN[:3], ml.Settings(epochs=1)).report
    assert (report.preset, report.encoder, report.actions) == ("paper", "none", "extended")
    assert "could not be downloaded" in report.notice
    with pytest.raises(ml.ModelError, match="lab/notes could not be downloaded"):
        ml.train(SEEN[:3], ml.Settings(encoder="lab/notes"))


def test_a_mention_is_found_across_a_wrapped_line(model):
    text = "I take calmex daily. Now I have muscle\r\npain and fatigue all day."
    assert {m.quote(text) for m in mentions_of(model, [text])[0]} == {
        "calmex",
        "muscle pain",
        "muscle fatigue",
    }


def test_a_batch_decodes_as_its_texts_do_alone(model):
    texts = [*TEXTS, "", " \n", "leg pain"]
    assert mentions_of(model, texts) == [mentions_of(model, [text])[0] for text in texts]


def test_it_finds_a_mention_beyond_the_encoders_window(model):
    text = "all day " * 2 * WINDOW + "I take calmex daily."
    assert "calmex" in {mention.quote(text) for mention in mentions_of(model, [text])[0]}


def test_a_saved_model_needs_nothing_else_and_holds_no_pickle(tmp_path, tiny_encoder):
    source = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    model = ml.train(SEEN, ml.Settings(encoder=str(source), epochs=2))
    model.save(tmp_path / "model")
    shutil.rmtree(source)
    loaded = ml.load(tmp_path / "model")
    assert (loaded.predict(TEXTS), loaded.report) == (model.predict(TEXTS), model.report)
    assert {path.suffix for path in tmp_path.rglob("*") if path.is_file()} == {
        ".json",
        ".safetensors",
    }
    with pytest.raises(ml.ModelError, match="not empty"):
        model.save(tmp_path / "model")


def test_a_missing_damaged_or_newer_model_is_explained(model, tmp_path):
    with pytest.raises(ml.ModelError, match="no readable model"):
        ml.load(tmp_path)
    model.save(tmp_path / "m")
    (tmp_path / "m/head.safetensors").write_text("cut off")
    with pytest.raises(ml.ModelError, match="damaged"):
        ml.load(tmp_path / "m")
    (tmp_path / "m/model.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(ml.ModelError, match="Upgrade"):
        ml.load(tmp_path / "m")


@pytest.mark.parametrize(("actions", "lost"), [("extended", 1), ("six", 2)])
def test_mentions_out_of_reach_are_counted(tiny_encoder, actions, lost):
    part, twice = ml.Mention("A", ((4, 6),)), [ml.Mention(x, ((0, 3),)) for x in "AB"]
    settings = ml.Settings(encoder=str(tiny_encoder), epochs=1, actions=actions)
    report = ml.train([ml.Example("leg\npain", [part, *twice])], settings).report
    assert (report.sentences, report.mentions, report.out_of_reach) == (2, 3, lost)


def test_offsets_beyond_the_text_are_refused():
    with pytest.raises(ml.ModelError, match=r"examples\[1\] has a fragment from 2 to 9"):
        ml.train([POSTS[0], ml.Example("pain", [ml.Mention("A", ((2, 9),))])])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "no mention"),
        ({"preset": "x"}, "Choose fast"),
        ({"system": "x"}, "Choose transition"),
        ({"actions": "x"}, "Choose extended or six"),
        ({"epochs": 0}, "at least one"),
        ({"seed": -1}, "A seed"),
    ],
)
def test_what_cannot_train_is_explained(settings, cause):
    with pytest.raises(ml.ModelError, match=cause):
        ml.train([ml.Example("All is well.", [])], ml.Settings(**settings))
