"""`suture serve` under a clock that jumps, and on a disk that fills."""

from inspect import signature

from benchmarks.clock import settable_clock
from tests.support.corpus import POSTS, brat_files
from tests.support.disk import small_disk
from tests.support.files import write
from tests.support.programs import require
from tests.support.servers import once
from tests.support.waiting import eventually
from tests.support.web import Web
from webapp.celery import app
from webapp.scheduler import INTERVALS


def test_every_task_that_takes_no_argument_is_scheduled():
    app.loader.import_default_modules()
    own = {name: task for name, task in app.tasks.items() if name.startswith("suture.")}
    assert {name for name, task in own.items() if not signature(task.run).parameters} == {
        *INTERVALS
    }


def test_the_scheduler_goes_on_when_the_clock_is_set_back(suture):
    """On PostgreSQL, whose clock stays as it is, the machines then also disagree."""
    require("faketime")
    with settable_clock() as clock:
        suture.environment = clock.added_to(suture.environment)
        web = Web(server := suture.serve())

        def trains_by_itself(name):
            project = web.post("", name=name)["id"]
            web.load(project, brat_files(POSTS[:10]), accepted=True)
            job = eventually(lambda: web.get(f"{project}/learning/")["training"])
            web.post(f"{project}/jobs/{job['id']}/cancel/")
            return web.get(f"{project}/learning/")["has_worker"]

        assert trains_by_itself("Before")
        clock.jump(-3600)
        assert trains_by_itself("After")
        server.stop()


@once
def test_workers_that_start_on_a_full_disk_go_to_work_when_there_is_room(suture, tmp_path):
    suture.run("load", "P", write(tmp_path / "in", brat_files(POSTS[:10])), "--accepted")
    with small_disk(suture) as disk:
        web = Web(server := suture.serve("--no-workers"))
        job = web.post("1/learning/train/")
        disk.fill()
        commands = ["beat"], ["worker", "general"], ["worker", "training"]
        started = [suture.start(*command) for command in commands]

        def ended():
            return [log.read_text() for process, log in started if process.poll() is not None]

        eventually(lambda: all(log.read_text() for _, log in started))
        assert web.get(f"1/jobs/{job['id']}/")["state"] == "queued"
        disk.free()
        assert web.finished(1, job)["state"] == "succeeded"
        eventually(lambda: web.get("1/learning/")["has_worker"] or ended())
        assert not ended()
        server.stop()
