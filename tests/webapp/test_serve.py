"""`suture serve` with its real processes."""

import signal

import psutil
import pytest

from tests.support.corpus import POSTS, brat_files
from tests.support.files import write
from tests.support.servers import once
from tests.support.waiting import eventually
from tests.support.web import Web


def alive(processes):
    def is_alive(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [process for process in processes if is_alive(process)]


def training(suture, tmp_path):
    """A server whose worker is in mid-training."""
    suture.run("load", "P", write(tmp_path / "in", brat_files(POSTS)), "--accepted")
    server = suture.serve()
    web = Web(server)
    web.predictable(1)
    job = web.post("1/learning/train/")
    eventually(lambda: web.get(f"1/jobs/{job['id']}/")["state"] == "running")
    eventually(lambda: server.descendants("training.trainer"))
    return server, web


@pytest.mark.parametrize(
    "number",
    [signal.SIGTERM, *(pytest.param(x, marks=once) for x in (signal.SIGINT, signal.SIGKILL))],
    ids=lambda s: s.name,
)
def test_no_process_is_left_behind(suture, tmp_path, number):
    server, _ = training(suture, tmp_path)
    processes = server.descendants()
    assert len(processes) >= 5  # web, two workers, beat and the trainer
    assert server.stop(number) == (-number if number == signal.SIGKILL else 0)
    eventually(lambda: not alive(processes), seconds=30)
    assert "Traceback" not in server.log


def test_training_goes_on_after_its_worker_is_killed_and_after_a_restart(suture, tmp_path):
    server, _ = training(suture, tmp_path)
    [worker], [trainer] = server.descendants("worker training"), server.descendants("trainer")
    worker.kill()
    eventually(lambda: not alive([trainer]) and server.descendants("training.trainer"))
    server.stop()
    assert Web(suture.serve()).suggested(1, version=1)["training"]["state"] == "succeeded"


def test_a_trainer_that_dies_is_a_failed_job_and_a_cancelled_one_ends(suture, tmp_path):
    server, web = training(suture, tmp_path)
    server.descendants("training.trainer")[0].kill()
    assert "memory" in web.finished(1, web.get("1/learning/")["training"])["error"]
    job = web.post("1/learning/train/")
    eventually(lambda: server.descendants("training.trainer"))
    web.post(f"1/jobs/{job['id']}/cancel/")
    assert web.finished(1, job)["state"] == "cancelled"
    assert not server.descendants("training.trainer")


@once
def test_a_port_in_use_is_explained(suture):
    port = suture.serve("--no-workers").address.rpartition(":")[2]
    assert "--port" in suture.run("serve", "--port", port, expect=1).stderr
