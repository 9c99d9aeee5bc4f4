"""PostgreSQL and Redis, started on loopback for one test."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg
import redis

from tests.support.programs import require
from tests.support.waiting import eventually


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def _running(command, connect, refusal, **options):
    def answers():
        assert process.poll() is None, f"{command[0]} did not start"
        try:
            return connect() or True
        except refusal:
            return False

    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, **options)
    try:
        eventually(answers)
        yield
    finally:
        process.send_signal(2)  # for PostgreSQL, the shutdown that waits for no client
        process.wait(60)


@contextmanager
def postgresql():
    initdb = Path(require("initdb")).resolve()
    with tempfile.TemporaryDirectory() as folder:
        options = {"cwd": folder}
        if os.geteuid() == 0:  # it refuses to run as root
            shutil.chown(folder, "nobody")
            options["user"] = "nobody"
        arguments = ["-Ddata", "-Usuture", "-Atrust", "-EUTF8", "--no-locale", "--no-sync"]
        subprocess.run([initdb, *arguments], check=True, stdout=subprocess.DEVNULL, **options)
        port = free_port()
        url = f"postgresql://suture@127.0.0.1:{port}/postgres"
        command = [
            initdb.with_name("postgres"),
            "-Ddata",
            "-h127.0.0.1",
            f"-p{port}",
            "-k",
            "",
            "-F",
        ]
        with _running(command, lambda: psycopg.connect(url).close(), psycopg.Error, **options):
            yield url


@contextmanager
def redis_server():
    port = free_port()
    url = f"redis://127.0.0.1:{port}/0"
    command = [require("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with redis.from_url(url) as client, _running(command, client.ping, redis.ConnectionError):
        yield url
