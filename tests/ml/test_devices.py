"""The choice of a device, among simulated GPUs."""

import pytest
import torch

import ml
from ml.devices import choose_device
from ml.parser.building import choose
from tests.support.corpus import POSTS
from tests.support.gpus import NEW, OLD, simulate


@pytest.fixture
def machine(monkeypatch):
    def machine(*gpus, setting=""):
        simulate(*gpus, patch=monkeypatch.setattr)
        monkeypatch.setenv("SUTURE_DEVICE", setting)

    return machine


@pytest.mark.parametrize(
    ("gpus", "setting", "chosen"),
    [
        ([], "", "cpu"),
        ([NEW], "", "cuda:0"),
        ([OLD], "auto", "cpu"),
        ([OLD, NEW], "", "cuda:1"),
        ([OLD, NEW], "cuda", "cuda:1"),
        ([NEW, NEW], "cuda:1", "cuda:1"),
        ([NEW], " CPU ", "cpu"),
    ],
)
def test_the_first_device_that_works_is_taken(machine, gpus, setting, chosen):
    machine(*gpus, setting=setting)
    assert str(choose_device(None)) == chosen


def test_a_named_device_comes_before_the_setting(machine):
    machine(NEW, setting="cuda")
    assert choose_device("cpu").type == "cpu"


@pytest.mark.parametrize(
    ("name", "setting", "cause"),
    [
        ("abacus", "", "no device 'abacus'. Choose cpu"),
        ("cuda:1", "", "finds no device cuda:1.*Choose cpu"),
        ("cuda", "", "no kernel image.*Choose cpu"),
        (None, "cuda", "SUTURE_DEVICE asks for cuda.*V100.*no kernel image"),
        (None, "gpu", "SUTURE_DEVICE must be auto, cpu, cuda.*“gpu”"),
    ],
)
def test_a_device_that_was_asked_for_is_never_replaced(machine, name, setting, cause):
    machine(OLD, setting=setting)
    with pytest.raises(ml.ModelError, match=cause):
        choose_device(name)


def test_beside_a_gpu_without_kernels_everything_runs_on_the_cpu(
    machine, tiny_encoder, tmp_path, caplog, monkeypatch
):
    machine(OLD)
    # The optimiser asks this of any CUDA that is there, and a build for the CPU can't answer.
    monkeypatch.setattr(torch.cuda, "is_current_stream_capturing", lambda: False)
    model = ml.train(POSTS[:2], ml.Settings(encoder=str(tiny_encoder), epochs=1))
    assert (model.report.device, model.report.preset) == ("cpu", "fast")
    model.save(tmp_path / "m")
    assert ml.load(tmp_path / "m").find([POSTS[0].text]) == model.find([POSTS[0].text])
    assert f"Models run on the CPU. GPU 0 ({OLD}) does not work with torch" in caplog.text


@pytest.mark.parametrize(("device", "preset"), [("cuda", "accurate"), ("cpu", "fast")])
def test_the_default_preset_follows_the_device(tiny_encoder, device, preset):
    assert choose(ml.Settings(encoder=str(tiny_encoder)), torch.device(device)).name == preset
