"""People edit and models train while processes, the disk and the clock fail, on both set-ups."""

import io
import os
import random
import stat
import subprocess
import sys
import threading
import time
import zipfile
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import redis

import ml
from benchmarks import disk as disks
from benchmarks.clock import Clock, settable_clock
from benchmarks.crowd import Annotator, working
from benchmarks.harness import chosen, report
from benchmarks.long_note import SHAPES, long_note, peak_mb
from benchmarks.servers import kill_tree
from benchmarks.site import Login, Site, site
from benchmarks.tiny_encoder import write_tiny_encoder

ROUNDS = int(os.environ.get("ROUNDS", 10))  # in each of which every kind of fault happens once
_PATIENCE = 240  # seconds after the last fault, within which every job has to end
_NOTE_CHARACTERS = 60_000  # every new model reads all of these notes again
# Root may write anywhere, unless it gives that up. So may a user in a namespace of their own.
_AS_ANYONE = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
_JOBS = """
import json
from annotator.jobs.models import Job
print(json.dumps(list(Job.objects.values_list("state", "kind", "error"))))"""


class Coach(threading.Thread):
    """Keeps asking for training, and tries every model version that appears."""

    def __init__(self, login: Login) -> None:
        super().__init__()
        self.login, self.stopping = login, threading.Event()
        self.works: dict[int, bool] = {}

    def run(self) -> None:
        while not self.stopping.wait(2):
            self.login.insist("learning/train/", {})
            self.try_versions()

    def wait_for_a_model(self) -> None:
        known, deadline = len(self.works), time.monotonic() + _PATIENCE
        while len(self.works) == known and time.monotonic() < deadline:
            time.sleep(0.2)

    def try_versions(self, *, again: bool = False) -> None:
        for version in self.login.insist("learning/versions/")[1]:
            number = version["number"]
            if not version["is_pruned"] and (again or number not in self.works):
                file = self.login.insist(f"learning/versions/{number}/file/")[1]
                self.works[number] = self.works.get(number, True) and _predicts(file)


def _predicts(file: bytes) -> bool:
    with TemporaryDirectory() as folder, suppress(ml.ModelError, zipfile.BadZipFile, TypeError):
        zipfile.ZipFile(io.BytesIO(file)).extractall(folder)
        return len(ml.load(folder).predict(["I had muscle pain and fatigue."])) == 1
    return False


def _faults(
    own: Site, disk: Path, clock: Clock, rng: random.Random
) -> dict[str, Callable[[], None]]:
    def restart(name: str) -> None:
        kill_tree(own.processes[name].pid)
        own.processes[name].wait()
        own.start(name)

    def restart_server(name: str) -> None:
        own.servers[name].kill()
        time.sleep(rng.uniform(0, 2))
        own.servers[name].start()

    def flush() -> None:
        with redis.from_url(own.servers["redis"].url) as client:
            client.flushall()

    def kill_child(naming: str) -> None:
        """`serve` starts it again, after a pause that grows while it keeps dying."""
        for _ in range(600):
            for child in psutil.Process(own.processes["serve"].pid).children():
                with suppress(psutil.NoSuchProcess):
                    if naming in " ".join(child.cmdline()):
                        return child.kill()
            time.sleep(0.1)
        sys.exit(f"{naming} was not started again.")

    def unwritable() -> None:
        folders = [own.home / "models", *(own.home / "models").glob(".*/")]
        _set_mode(folders, stat.S_IRUSR | stat.S_IXUSR)
        probe = [*own.prefix, "touch", str(folders[0] / "probe")]
        if not subprocess.run(probe, capture_output=True).returncode:
            sys.exit("The model folder can't be made unwritable here.")
        time.sleep(rng.uniform(4, 10))
        _set_mode(folders, stat.S_IRWXU)

    def full_disk() -> None:
        disks.fill(disk)
        probe = [*own.prefix, "cp", __file__, str(own.home / "probe")]
        for _ in range(20):  # Suture itself may just have freed some room
            if subprocess.run(probe, capture_output=True).returncode:
                break
            (own.home / "probe").unlink()
            disks.fill(disk)
        else:
            sys.exit("The disk can't be filled here.")
        (own.home / "probe").unlink(missing_ok=True)
        for _ in range(rng.randint(20, 75)):
            disks.fill(disk)
            time.sleep(0.2)
        disks.make_room(disk)
        for server in own.servers.values():  # PostgreSQL ends if it can't write its log
            server.revive()

    def add_note() -> None:
        number = next(notes)
        own.load(f"note-{number}", long_note(_NOTE_CHARACTERS, SHAPES[number % len(SHAPES)], rng))

    notes = count()
    faults: dict[str, Callable[[], None]] = {
        name: partial(restart, name) for name in own.commands()
    }
    faults |= {name: partial(restart_server, name) for name in own.servers}
    faults |= {"unwritable": unwritable, "full disk": full_disk, "long note": add_note}
    # Further back than forward, so that the clock never catches up with where it was.
    faults |= {"clock back": partial(clock.jump, -3600), "clock on": partial(clock.jump, 2700)}
    if own.servers:
        return faults | {"flush": flush}
    children = ("child web", "worker general", "worker training", "child beat")
    return faults | {x: partial(kill_child, x) for x in children}


def _set_mode(folders: list[Path], mode: int) -> None:
    for folder in folders:
        with suppress(FileNotFoundError):
            folder.chmod(mode)


def _edits(crowd: list[Annotator]) -> Counter[str]:
    """What the server now has of each person's work, against what it acknowledged."""
    found: Counter[str] = Counter()
    for annotator in crowd:
        found["refused_requests"] += len(annotator.errors)
        for error in dict.fromkeys(annotator.errors):
            print(error, file=sys.stderr)
        found["edits_sent_again"] += annotator.login.repeated["POST"]
        for pk, edits in annotator.saved.items():
            document = annotator.login.insist(f"documents/{pk}/")[1]
            stored = [str(x["fragments"]) for x in document["mentions"]]
            stored += ["None"] * (document["status"] == "accepted")
            have, wanted = Counter(stored), Counter(str(added) for _, added in edits)
            extra = document["revision"] - len(edits)
            found["edits"] += len(edits)
            found["lost_edits"] += max((wanted - have).total(), -extra)
            found["doubled_edits"] += max((have - wanted).total(), extra)
    return found


def _jobs_at_rest(own: Site) -> list[list[str]]:
    """Every job's state, kind and error, once none is under way or patience has run out."""
    deadline = time.monotonic() + _PATIENCE
    while True:
        jobs: list[list[str]] = own.shell(_JOBS)
        if time.monotonic() > deadline or not {x[0] for x in jobs} & {"queued", "running"}:
            return jobs
        time.sleep(5)


def _recovers(own: Site, manager: Login) -> bool:
    """Whether the scheduler starts a training, which succeeds, and every document is then read."""
    last = manager.insist("learning/")[1]["training"]["id"]
    triggers = {"after_documents": 1, "cron": "", "time_zone": "UTC"}
    own.load("last", "rash", "--accepted", "--split=train", ann="T1\tADR 0 4\trash\n")
    manager.insist("learning/triggers/", triggers, "PUT")
    progress, deadline = None, 0.0
    while True:
        learning = manager.insist("learning/")[1]
        training, waiting = learning["training"], learning["waiting_documents"]
        if training["id"] != last and training["state"] == "succeeded" and not waiting:
            return not manager.insist("learning/unread/")[1]["count"]
        if progress != (now := (training["id"], training["state"], training["done"], waiting)):
            progress, deadline = now, time.monotonic() + _PATIENCE
        elif time.monotonic() > deadline:
            print(f"It has come to a halt: {training}; {waiting} unread", file=sys.stderr)
            return False
        time.sleep(1)


def run(*, on_servers: bool) -> Counter[str]:
    rng, found = random.Random(0), Counter[str]()
    with (
        disks.small_disk() as disk,
        settable_clock() as clock,
        site(on_servers=on_servers, disk=disk, clock=clock) as own,
    ):
        encoder = write_tiny_encoder(own.folder / "encoder")
        own.environment |= {"SUTURE_ENCODER": str(encoder), "OMP_NUM_THREADS": "1"}
        own.prefix = _AS_ANYONE
        manager, *logins = own.stage(1000, 30, 4, suggested=False)
        (own.home / "models").mkdir(exist_ok=True)
        own.start()
        coach, faults = Coach(manager), list(_faults(own, disk, clock, rng).items())
        coach.start()
        try:
            with working(logins, pause=0.25, insists=True) as crowd:
                for number in range(ROUNDS):
                    if number % 2 == 0:  # or no training would ever get to its end
                        coach.wait_for_a_model()
                    for name, fault in rng.sample(faults, len(faults)):
                        time.sleep(rng.uniform(0.5, 2.5))
                        fault()
                        found["faults"] += 1
                        print(f"{found['faults']}: {name}", file=sys.stderr)
        finally:
            coach.stopping.set()
            coach.join()
        found["models_during_faults"] = len(coach.works)
        _jobs_at_rest(own)
        clock.jump(-3600)  # no restart follows this one
        found["faults"] += 1
        found["unrecovered"] = int(not _recovers(own, manager))
        jobs = _jobs_at_rest(own)
        states = Counter(state for state, _, _ in jobs)
        for state, kind, error in jobs:
            if state != "succeeded":
                print(f"{kind} {state}: {error}", file=sys.stderr)
        coach.try_versions(again=True)
        found.update(_edits(crowd))
        found["jobs"], found["failed_jobs"] = states.total(), states["failed"]
        found["stuck_jobs"] = states["queued"] + states["running"]
        found["broken_models"] = list(coach.works.values()).count(False)
    return found


def main() -> None:
    disks.enter_mount_namespace()
    figures = Counter[str]()
    for name in chosen(["servers", "embedded", "long_note"]):
        if name == "long_note":
            found = Counter(long_note_peak_mb=peak_mb())
        else:
            found = run(on_servers=name == "servers")
        print(f"{name}: {dict(found)}", file=sys.stderr)
        figures.update(found)
    report(figures)


if __name__ == "__main__":
    main()
