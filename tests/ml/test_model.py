import json
import shutil

import pytest
import torch

import ml
from ml.devices import choose_device
from ml.parser.model import TransitionModel
from ml.transitions import ACTION_SETS
from ml.transitions.moves import Move
from ml.transitions.six_actions import SixActions
from tests.support.corpus import POSTS
from tests.support.encoder import WINDOW

UNSEEN, SEEN = POSTS[::7], [post for at, post in enumerate(POSTS) if at % 7]
TEXTS = [post.text for post in UNSEEN]


def mentions_of(model, texts):
    return [{suggestion.mention for suggestion in found} for found in model.predict(texts)]


@pytest.fixture(scope="module")
def model(tiny_encoder):
    return ml.train(SEEN, ml.Settings(encoder=str(tiny_encoder)))


def test_it_learns_overlapping_and_discontinuous_mentions_of_two_labels(model):
    assert mentions_of(model, TEXTS) == [set(post.mentions) for post in UNSEEN]
    assert all(0.5 < s.confidence <= 1 for found in model.predict(TEXTS) for s in found)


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


def test_the_seed_decides_the_model(tiny_encoder):
    def losses(seed):
        seen = []
        ml.train(SEEN, ml.Settings(encoder=str(tiny_encoder), epochs=1, seed=seed), seen.append)
        assert seen[-1].step == seen[-1].steps
        return [progress.loss for progress in seen]

    assert losses(1) == losses(1) != losses(2)


def test_mentions_out_of_reach_are_counted(tiny_encoder):
    across, part = ml.Mention("A", ((0, 3), (4, 8))), ml.Mention("A", ((4, 6),))
    example = ml.Example("leg\npain", [across, part, ml.Mention("A", ((0, 3),))])
    report = ml.train([example], ml.Settings(encoder=str(tiny_encoder), epochs=1)).report
    assert (report.sentences, report.mentions, report.out_of_reach) == (2, 3, 2)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({}, "no mention"), ({"preset": "x"}, "Choose fast"), ({"system": "x"}, "Choose transition")],
)
def test_what_cannot_train_is_explained(settings, cause):
    with pytest.raises(ml.ModelError, match=cause):
        ml.train([ml.Example("All is well.", [])], ml.Settings(**settings))


def test_another_action_set_trains_saves_and_loads(tiny_encoder, tmp_path, monkeypatch):
    class NoSharing(SixActions):
        def valid(self, state):
            shares = (Move.LEFT_REDUCE, Move.RIGHT_REDUCE)
            return [ok and a not in shares for a, ok in enumerate(super().valid(state))]

        def oracle(self, length, mentions):
            whole = {m for m in mentions if m.tokens[-1] - m.tokens[0] < len(m.tokens)}
            return super().oracle(length, whole)

    monkeypatch.setitem(ACTION_SETS, "flat", NoSharing)
    monkeypatch.setattr(TransitionModel, "trains_with", "flat")
    ml.train(SEEN, ml.Settings(encoder=str(tiny_encoder))).save(tmp_path / "m")
    assert mentions_of(ml.load(tmp_path / "m"), TEXTS) == [set(p.mentions[:2]) for p in UNSEEN]


@pytest.mark.parametrize(("available", "device"), [(True, "cuda"), (False, "cpu")])
def test_cuda_is_taken_when_there_is_one(monkeypatch, available, device):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: available)
    assert choose_device(None).type == device


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_cuda_and_the_cpu_agree(model, tmp_path):
    assert model.report.device == "cuda"
    model.save(tmp_path / "m")
    assert mentions_of(ml.load(tmp_path / "m", "cpu"), TEXTS) == mentions_of(model, TEXTS)
