"""Running the installed command, keeping finished runs, and printing figures."""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

CHECKOUT = Path(__file__).parents[1]
COMMAND = str(Path(sys.executable).with_name("suture"))


class Measured(NamedTuple):
    output: str
    seconds: float
    peak_mb: float


def measure(
    command: Sequence[str | Path], environment: Mapping[str, str] | None = None
) -> Measured:
    """A whole process, from its start to its end."""
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        said = output.read()
    if process.returncode:
        sys.exit(f"{said}{' '.join(map(str, command))} failed.")
    return Measured(said, seconds, usage.ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10))


def environment_for(home: Path) -> dict[str, str]:
    """Always on SQLite in a data folder of its own, never on the user's data."""
    return os.environ | {"SUTURE_HOME": str(home), "DATABASE_URL": "", "REDIS_URL": ""}


def suture(home: Path, *arguments: str | Path) -> Measured:
    return measure([COMMAND, *arguments], environment_for(home))


def register_model(home: Path, training: Mapping[str, Any]) -> None:
    """Makes the folder models/kept the current version of the only project."""
    fields: dict[str, Any] = {
        "settings": {},
        "report": training,
        "snapshot": {"train": [], "holdout": []},
    }
    fields |= {"project_id": 1, "number": 1, "folder_name": "kept", "is_current": True}
    command = f"ModelVersion.objects.create(**{fields!r})"
    suture(home, "shell", "--command", command)


def plain_queue(home: Path, blind_percent: int = 0) -> None:
    """The only project's documents come in the order of loading."""
    command = "QueueSettings.objects.create(project_id=1, strategy='load_order')"
    command += f"; Project.objects.update({blind_percent=})"
    suture(home, "shell", "--command", command)


def chosen(names: Iterable[str]) -> list[str]:
    known = list(names)
    wanted = os.environ.get("ONLY", "").replace(",", " ").split() or known
    if not set(wanted) <= set(known):
        sys.exit(f"ONLY takes some of: {', '.join(known)}")
    return wanted


def kept(name: str, inputs: Iterable[Path], run: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """The result of `run`, made once for this code, these inputs and these settings."""
    folders = ("annotator", "benchmarks", "ml", "webapp")
    code = [path for folder in folders for path in (CHECKOUT / folder).rglob("*.py")]
    key = hashlib.sha256(os.environ.get("SUTURE_ENCODER", "").encode())
    for path in (*sorted(code), CHECKOUT / "requirements.lock", *inputs):
        key.update(path.read_bytes())
    file = CHECKOUT / ".venv/benchmarks" / f"{name}-{key.hexdigest()[:16]}.json"
    if file.exists():
        print(f"{name}: taking the finished run in {file.relative_to(CHECKOUT)}", file=sys.stderr)
    else:
        result = run()
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(result))
    return dict(json.loads(file.read_text()))


def report(figures: Mapping[str, float]) -> None:
    for name, value in figures.items():
        print(f"{name:48}{value:>12,}")
    print(json.dumps(figures))
