"""`suture serve`: the web server, the workers and the scheduler, as one command."""

import http.client
import os
import socket
from argparse import ArgumentParser
from typing import Any

import psutil
from django.conf import settings
from django.contrib.staticfiles import finders
from django.db import connections

from annotator.commands.base import SutureCommand
from annotator.database.faults import read_only_fault
from annotator.demo.services import prepare_demo
from annotator.errors import UserError
from annotator.jobs.kinds import QUEUES
from annotator.jobs.sweeper import release_after_shutdown
from annotator.team.first_account import first_account_path
from webapp.broker import declare_queues, is_embedded
from webapp.supervisor import Child, Supervisor

_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Command(SutureCommand):
    help = "Run the web server, the workers and the scheduler until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: this machine only")
        parser.add_argument("--port", type=int, default=8000, help="0 takes any free port")
        parser.add_argument("--demo", action="store_true", help="add the demo project")
        parser.add_argument(
            "--no-workers", action="store_true", help="run only the web server; jobs will wait"
        )
        parser.add_argument(
            "--processes",
            type=int,
            choices=range(1, 65),
            default=1,
            metavar="N",
            help="of the web server",
        )

    def handle(
        self, *_: Any, host: str, port: int, demo: bool, no_workers: bool, processes: int, **__: Any
    ) -> None:
        if not finders.find("suture/app.js"):
            raise UserError("The frontend is not built. Run `make install` in the checkout.")
        listener = _listen(host, port)
        port = listener.getsockname()[1]
        allowed = [os.environ.get("SUTURE_ALLOWED_HOSTS", ""), *_names_of(host)]
        os.environ["SUTURE_ALLOWED_HOSTS"] = ",".join(allowed)
        host = _EVERY_ADDRESS.get(host, host)
        if fault := read_only_fault():
            self.stderr.write(f"{fault} Whoever is logged in can read and download. No job runs.")
            no_workers, demo = True, False
        elif not no_workers or is_embedded():
            declare_queues()
        if demo:
            prepare_demo()
        children = [
            Child(["web", str(listener.fileno())], [listener.fileno()]) for _ in range(processes)
        ]
        if not no_workers:
            children += [*(Child(["worker", queue]) for queue in QUEUES), Child(["beat"])]
        with listener, Supervisor(children) as supervisor:
            supervisor.tend()
            while not supervisor.stopping and not _answers(host, port):
                supervisor.tend()
            if not supervisor.stopping:
                self._welcome(settings.SUTURE_URL or f"http://{_in_url(host)}:{port}")
            connections.close_all()
            supervisor.run()
        release_after_shutdown()
        self.stdout.write("Suture has stopped.")

    def _welcome(self, address: str) -> None:
        if path := first_account_path():
            lines = f"Create the first account at this one-time link:\n\n    {address}{path}"
        else:
            lines = f"Open:\n\n    {address}/"
        self.stdout.write(f"Suture is running. {lines}\n\nCtrl-C stops it.")
        self.stdout.flush()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
        raise UserError(
            f"Suture can't listen on {_in_url(host)}:{port} ({cause}). "
            "Choose another --port or --host."
        ) from error


def _names_of(host: str) -> list[str]:
    """What a browser may call a server that listens on `host`."""
    if host not in _EVERY_ADDRESS:
        return [_in_url(host)]
    addresses = (
        address.address.partition("%")[0]
        for interface in psutil.net_if_addrs().values()
        for address in interface
        if address.family in (socket.AF_INET, socket.AF_INET6)
    )
    return [socket.gethostname(), *map(_in_url, addresses)]


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _answers(host: str, port: int) -> bool:
    connection = http.client.HTTPConnection(host, port, timeout=1)
    try:
        connection.request("GET", "/health")
        connection.getresponse()
    except (OSError, http.client.HTTPException):
        return False
    finally:
        connection.close()
    return True
