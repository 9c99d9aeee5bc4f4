"""An installation for a benchmark: its processes, and people who are logged in to it."""

import http.client
import json
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

from benchmarks import servers
from benchmarks.clock import Clock
from benchmarks.harness import CHECKOUT, COMMAND, environment_for, measure

CSRF = "b" * 32
UNREACHABLE = (OSError, http.client.HTTPException)


class Login:
    """One kept connection, as a browser has."""

    def __init__(self, port: int, session: str) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=45)
        self.repeated = Counter[str]()  # by method
        self.headers = {
            "Cookie": f"suture_session={session}; suture_csrf={CSRF}",
            "X-CSRFToken": CSRF,
        }

    def send(self, path: str, body: object = None, method: str = "") -> tuple[int, Any]:
        """Below the project. The status is 0 if no answer came."""
        method = method or ("GET" if body is None else "POST")
        headers = self.headers | {"Content-Type": "application/json"}
        try:
            data = None if body is None else json.dumps(body).encode()
            self._connection.request(method, f"/api/v1/projects/1/{path}", data, headers)
            response = self._connection.getresponse()
            content = response.read()
        except UNREACHABLE:
            self._connection.close()
            return 0, None
        is_json = response.headers.get_content_type() == "application/json" and content
        return response.status, json.loads(content) if is_json else content

    def insist(self, path: str, body: object = None, method: str = "") -> tuple[int, Any]:
        """Until the server takes it or refuses it, as the editor does."""
        deadline = time.monotonic() + 300
        while not 0 < (answer := self.send(path, body, method))[0] < 500:
            if time.monotonic() > deadline:
                break
            self.repeated[method or ("GET" if body is None else "POST")] += 1
            time.sleep(0.3)
        return answer


class Site:
    def __init__(
        self, folder: Path, stack: ExitStack, *, on_servers: bool, disk: Path, clock: Clock | None
    ) -> None:
        self.folder, self.port = folder, servers.free_port()
        self.home = Path(stack.enter_context(TemporaryDirectory(dir=disk)), "home")
        self.log = stack.enter_context((folder / "log").open("a+"))
        self.environment = environment_for(self.home) | {
            "SUTURE_URL": "",
            "PYTHONPATH": str(CHECKOUT),
            "TMPDIR": str(disk),
        }
        if clock:
            self.environment = clock.added_to(self.environment)
        self.prefix: Sequence[str] = ()  # of every command that keeps running
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self.servers: dict[str, servers.Server] = {}
        if on_servers:
            database = servers.postgresql(durable=True, disk=disk, environment=self.environment)
            self.servers["postgresql"] = stack.enter_context(database)
            self.servers["redis"] = stack.enter_context(servers.redis_server())
            urls = (server.url for server in self.servers.values())
            self.environment |= dict(zip(("DATABASE_URL", "REDIS_URL"), urls, strict=True))
        stack.callback(self._stop)

    def run(self, *arguments: str | Path) -> str:
        return measure([COMMAND, *arguments], self.environment).output

    def shell(self, code: str) -> Any:
        """What it prints last, as JSON."""
        return json.loads(self.run("shell", "-v0", "--command", code).splitlines()[-1])

    def load(self, name: str, text: str, *flags: str, ann: str | None = None) -> None:
        """Add one document to the staged project."""
        (file := self.folder / name / f"{name}.txt").parent.mkdir()
        file.write_text(text)
        if ann is not None:
            file.with_suffix(".ann").write_text(ann)
        self.run("load", "Team", file.parent, *flags)

    def stage(
        self, documents: int, accepted: int, annotators: int, *, suggested: bool
    ) -> list[Login]:
        self.run("doctor", "--only", "database")
        call = f"stage({documents}, {accepted}, {annotators}, suggested={suggested})"
        return [
            Login(self.port, x) for x in self.shell(f"from benchmarks.staging import stage; {call}")
        ]

    def commands(self) -> dict[str, list[str]]:
        web = ["serve", f"--port={self.port}"]
        if not self.servers:
            return {"serve": web}
        return {
            "web": [*web, "--no-workers", "--processes=4"],
            **{queue: ["worker", queue] for queue in ("general", "training")},
            "beat": ["beat"],
        }

    def start(self, *names: str, workers: bool = True) -> None:
        """Those named, or all. It returns when the web server is ready."""
        for name in names or self.commands():
            command = [*self.prefix, COMMAND, *self.commands()[name]]
            command += [] if workers else ["--no-workers"]
            self.processes[name] = subprocess.Popen(
                command, env=self.environment, stdout=self.log, stderr=self.log
            )
        for _ in range(1200):
            connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
            with suppress(*UNREACHABLE), closing(connection):
                connection.request("GET", "/ready")
                if connection.getresponse().status == 200:
                    return
            time.sleep(0.1)
        self.log.seek(0)
        sys.exit(f"Suture did not start.\n{self.log.read()[-3000:]}")

    def _stop(self) -> None:
        for process in self.processes.values():
            process.terminate()
        for process in self.processes.values():
            process.wait(60)


@contextmanager
def site(
    *, on_servers: bool, disk: Path | None = None, clock: Clock | None = None
) -> Iterator[Site]:
    """`disk` holds its data, its temporary files and PostgreSQL's data."""
    with TemporaryDirectory() as folder, ExitStack() as stack:
        disk = disk or Path(gettempdir())
        yield Site(Path(folder), stack, on_servers=on_servers, disk=disk, clock=clock)
