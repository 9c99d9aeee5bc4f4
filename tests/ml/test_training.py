"""Repeating and resuming a training, and the devices that it runs on."""

import pytest
import torch

import ml
from ml.devices import half_precision
from ml.parser.flat_network import FlatNetwork
from tests.support.corpus import POSTS

TEXTS = [post.text for post in POSTS[:6]]
GOLD = [list(post.mentions) for post in POSTS[:6]]
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


class CutOffError(Exception):
    pass


def train(tiny_encoder, posts=POSTS[:20], checkpoint=None, stop_at=None, **settings):
    """The weights, and the steps that were taken."""
    steps = []

    def on_progress(progress):
        steps.append(progress)
        if progress.step == stop_at:
            raise CutOffError

    chosen = ml.Settings(**{"encoder": str(tiny_encoder), "epochs": 1} | settings)
    model = ml.train(posts, chosen, on_progress, checkpoint=checkpoint)
    return torch.cat([x.flatten() for x in model.decoder.network.parameters()]), steps


@pytest.mark.parametrize("preset", ["fast", "paper"])
def test_the_seed_decides_the_model_also_after_resuming(
    tiny_encoder, tmp_path, monkeypatch, preset
):
    monkeypatch.setattr("ml.checkpoints.SECONDS_BETWEEN", 0)
    file, settings = tmp_path / "checkpoint", {"preset": preset, "epochs": 2}
    whole, steps = train(tiny_encoder, **settings)
    assert steps[-1].step == steps[-1].steps
    assert not torch.equal(train(tiny_encoder, seed=1, **settings)[0], whole)
    with pytest.raises(CutOffError):
        train(tiny_encoder, checkpoint=file, stop_at=4, **settings)
    resumed, later = train(tiny_encoder, checkpoint=file, **settings)
    assert later == steps[4:]
    assert torch.equal(resumed, whole)
    assert not list(tmp_path.iterdir())


def test_a_checkpoint_of_other_data_or_a_damaged_one_is_not_used(
    tiny_encoder, tmp_path, monkeypatch
):
    monkeypatch.setattr("ml.checkpoints.SECONDS_BETWEEN", 0)
    file = tmp_path / "checkpoint"
    with pytest.raises(CutOffError):
        train(tiny_encoder, checkpoint=file, stop_at=2)
    half = file.read_bytes()[: file.stat().st_size // 2]
    assert train(tiny_encoder, POSTS[1:21], file)[1][0].step == 1
    file.write_bytes(half)
    assert train(tiny_encoder, checkpoint=file)[1][0].step == 1


def test_a_few_examples_are_followed_by_unread_text_also_after_resuming(
    tiny_encoder, tmp_path, monkeypatch
):
    monkeypatch.setattr("ml.checkpoints.SECONDS_BETWEEN", 0)
    settings, file = ml.Settings(encoder=str(tiny_encoder), epochs=1), tmp_path / "checkpoint"
    unread = ml.Unlabelled(texts=[post.text for post in POSTS[5:30]])

    def weights(unlabelled, on_progress=None, examples=POSTS[:5]):
        model = ml.train(examples, settings, on_progress, unlabelled=unlabelled, checkpoint=file)
        whole = torch.cat([x.flatten() for x in model.decoder.network.parameters()])
        return whole.tolist(), model.report.unread_tokens

    def cut_off(progress):
        if progress.stage == "unread":
            raise CutOffError

    alone, whole = weights(None), weights(unread)
    assert alone[1] == 0 < whole[1]
    assert alone[0] != whole[0]
    with pytest.raises(CutOffError):
        weights(unread, cut_off)
    assert weights(unread) == whole
    assert weights(unread, examples=POSTS[:30])[1] == 0  # too little beside so many examples


def limit_memory(monkeypatch, passages):
    encode = FlatNetwork.encode

    def limited(network, batch):
        if len(batch) > passages:
            raise torch.OutOfMemoryError
        return encode(network, batch)

    monkeypatch.setattr(FlatNetwork, "encode", limited)


def test_batches_shrink_when_memory_runs_out(tiny_encoder, monkeypatch):
    limit_memory(monkeypatch, 4)
    model = ml.train(POSTS, ml.Settings(encoder=str(tiny_encoder), epochs=10))
    assert model.find(TEXTS * 4) == GOLD * 4
    limit_memory(monkeypatch, 0)
    with pytest.raises(ml.ModelError, match="too little memory"):
        model.find(TEXTS)
    with pytest.raises(ml.ModelError, match="too little memory"):
        train(tiny_encoder)


def test_a_cpu_with_bfloat16_trains_and_predicts_in_it(tiny_encoder, monkeypatch):
    assert half_precision(torch.device("cpu")) is None
    settings = {"device": "cpu", "epochs": 1}
    full = train(tiny_encoder, **settings)[0]
    monkeypatch.setattr("torch.cpu.get_capabilities", lambda: {"avx512_bf16": True})
    assert not torch.equal(train(tiny_encoder, **settings)[0], full)
    model = ml.train(POSTS, ml.Settings(encoder=str(tiny_encoder), device="cpu", epochs=10))
    assert model.find(TEXTS) == GOLD


@needs_cuda
@pytest.mark.parametrize("preset", ["fast", "paper"])
def test_cuda_and_the_cpu_agree(tiny_encoder, tmp_path, preset):
    model = ml.train(POSTS, ml.Settings(preset=preset, encoder=str(tiny_encoder)))
    assert model.report.device == "cuda"
    model.save(tmp_path / "m")
    on_cpu = ml.load(tmp_path / "m", "cpu")
    assert model.find(TEXTS) == on_cpu.find(TEXTS) == GOLD
    ours, theirs = ([s for some in m.predict(TEXTS) for s in some] for m in (model, on_cpu))
    assert [s.mention for s in ours] == [s.mention for s in theirs]
    assert [s.confidence for s in ours] == pytest.approx([s.confidence for s in theirs], abs=0.05)
