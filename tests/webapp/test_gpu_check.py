"""What an operator and a page are told of a GPU, which is simulated."""

from tests.support.gpus import NEW, OLD, simulating
from tests.support.servers import once


@once
def test_doctor_explains_a_gpu_that_torch_has_no_kernels_for(suture, tmp_path):
    suture.environment |= simulating(tmp_path, OLD) | {"SUTURE_DEVICE": ""}
    said = suture.run("doctor", "--only", "gpu").stdout
    assert said.startswith(f"note  gpu       Models run on the CPU. GPU 0 ({OLD}) does not work")
    assert "no kernel image" in said


@once
def test_doctor_fails_if_that_gpu_was_asked_for(suture, tmp_path):
    suture.environment |= simulating(tmp_path, OLD, NEW) | {"SUTURE_DEVICE": "cuda:0"}
    said = suture.run("doctor", "--only", "gpu", expect=1).stdout
    assert said.startswith("FAIL  gpu       SUTURE_DEVICE asks for cuda:0.")


@once
def test_a_wrong_setting_stops_a_command(suture):
    suture.environment["SUTURE_DEVICE"] = "gpu"
    assert "SUTURE_DEVICE must be auto, cpu, cuda" in suture.run("doctor", expect=1).stderr
