"""PostgreSQL and Redis on loopback, which can be killed and started again. Tests use them too."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
import psycopg
import redis


def find_program(name: str) -> str | None:
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    return shutil.which(name, path=os.pathsep.join([*debian, os.environ["PATH"]]))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def kill_tree(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        first = psutil.Process(pid)
        first.suspend()  # so that it starts no more
        for process in (*first.children(recursive=True), first):
            with suppress(psutil.NoSuchProcess):
                process.kill()


class Server:
    def __init__(self, url: str, command: list[Any], **options: Any) -> None:
        self.url, self._command, self._options = url, command, options

    def start(self) -> None:
        self._spawn()
        self.revive()

    def revive(self) -> None:
        """Wait until it answers, and start it again if it has ended."""
        deadline = time.monotonic() + 120
        while not self._answers():
            if time.monotonic() > deadline:
                raise RuntimeError(f"{self._command[0]} did not start.")
            time.sleep(0.1)
            if self._process.poll() is not None:  # perhaps since its predecessor is not quite gone
                self._spawn()

    def kill(self) -> None:
        kill_tree(self._process.pid)
        self._process.wait()

    def stop(self) -> None:
        self._process.send_signal(signal.SIGINT)  # PostgreSQL then waits for no client
        self._process.wait(120)

    def _spawn(self) -> None:
        quiet: dict[str, Any] = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
        self._process = subprocess.Popen(self._command, **quiet, **self._options)

    def _answers(self) -> bool:
        with suppress(psycopg.Error, redis.RedisError):
            if self.url.startswith("redis"):
                with redis.from_url(self.url) as client:
                    return bool(client.ping())
            psycopg.connect(self.url).close()
            return True
        return False


@contextmanager
def _running(server: Server) -> Iterator[Server]:
    server.start()
    try:
        yield server
    finally:
        server.stop()


@contextmanager
def postgresql(
    *, durable: bool, disk: Path | None = None, environment: Mapping[str, str] | None = None
) -> Iterator[Server]:
    initdb = Path(_program("initdb")).resolve()
    with tempfile.TemporaryDirectory(dir=disk) as folder:
        options: dict[str, Any] = {"cwd": folder}
        if os.geteuid() == 0:  # it refuses to run as root
            shutil.chown(folder, "nobody")
            options["user"] = "nobody"
        arguments = ["-Ddata", "-Usuture", "-Atrust", "-EUTF8", "--no-locale", "--no-sync"]
        subprocess.run([initdb, *arguments], check=True, stdout=subprocess.DEVNULL, **options)
        port, options["env"] = free_port(), environment
        command = [initdb.with_name("postgres"), "-Ddata", "-h127.0.0.1", f"-p{port}", "-k", ""]
        url = f"postgresql://suture@127.0.0.1:{port}/postgres"
        with _running(Server(url, command + ["-F"] * (not durable), **options)) as server:
            yield server


@contextmanager
def redis_server() -> Iterator[Server]:
    port = free_port()
    command = [_program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with _running(Server(f"redis://127.0.0.1:{port}/0", command)) as server:
        yield server


def _program(name: str) -> str:
    if found := find_program(name):
        return found
    raise SystemExit(f"This needs {name} on the PATH: apt-get install postgresql redis-server")
