"""The Compose files as Compose reads them, and their commands as processes."""

import json
import re
import shutil
import subprocess
import uuid
from pathlib import Path

import pytest
import requests

from benchmarks.servers import free_port
from tests.support.corpus import POSTS, brat_files
from tests.support.installation import Server
from tests.support.programs import require
from tests.support.servers import ON_SERVERS
from tests.support.waiting import eventually
from tests.support.web import Web, run_the_loop

pytestmark = pytest.mark.skipif(not ON_SERVERS, reason="it runs with TEST_ON=servers")
DOCKER = Path(__file__).parents[2] / "docker"
GIVEN = {"POSTGRES_PASSWORD": "p", "REDIS_PASSWORD": "r", "SUTURE_URL": "https://suture.example"}
OWN = ("web", "prediction", "training", "beat")


def compose(*files, **given):
    docker = [shutil.which("docker"), "compose"]
    has_plugin = (
        docker[0] and not subprocess.run([*docker, "version"], capture_output=True).returncode
    )
    command = docker if has_plugin else [require("docker-compose")]
    command += ["--env-file=.env.example", *(f"--file={x}" for x in ("compose.yaml", *files))]
    return subprocess.run(
        [*command, "config", "--format=json"], cwd=DOCKER, env=given, capture_output=True, text=True
    )


def services(*files, **given):
    return json.loads(compose(*files, **GIVEN | given).stdout)["services"]


def test_compose_takes_the_files_and_has_no_default_secret():
    found = services("compose.gpu.yaml")
    assert {name for name, x in found.items() if x["healthcheck"]["test"]} == {
        *OWN,
        "postgres",
        "redis",
    }
    assert {name for name, x in found.items() if "deploy" in x} == {"prediction", "training"}
    assert [port["host_ip"] for x in found.values() for port in x.get("ports", [])] == ["127.0.0.1"]
    for name in GIVEN:
        refused = compose(**GIVEN | {name: ""})
        assert (refused.returncode, name in refused.stderr) == (1, True)


def test_the_services_commands_run_the_loop_and_share_a_preannotation(suture):
    port = free_port()
    found = services(SUTURE_URL=f"http://127.0.0.1:{port}", WEB_PROCESSES="2")
    suture.environment = found["web"]["environment"] | suture.environment

    def here(arguments):
        """Only the address differs: no test listens beyond loopback."""
        return [x.replace("0.0.0.0", "127.0.0.1").replace("8000", str(port)) for x in arguments[1:]]

    def is_healthy(name):
        program, *arguments = here(found[name]["healthcheck"]["test"])
        command = [suture.command.with_name(program), *arguments]
        return not subprocess.run(command, env=suture.environment, capture_output=True).returncode

    assert not is_healthy("web")
    assert not is_healthy("beat")
    started = [suture.start(*here(found[name]["command"])) for name in (*OWN, "prediction")]
    web = Web(Server(*started[0]))
    project = run_the_loop(web)
    assert is_healthy("web")
    assert is_healthy("beat")
    assert "general: 2 on" in suture.run("doctor", "--only", "broker", "workers", "disk").stdout

    def logs():
        return "".join(log.read_text() for _, log in started)

    def is_a_load_shared():
        """Not yet, if one worker has read it all while the other was loading the model."""
        more = brat_files(POSTS * 15, uuid.uuid4().hex)
        web.load(project, {x: y for x, y in more.items() if "txt" in x})
        web.request("POST", f"{project}/learning/preannotate/")
        assert web.suggested(project, version=2)
        return re.search(r"Read [1-9]\d* documents for job", logs())

    eventually(is_a_load_shared)
    web.get(f"{project}/documents/?search=zorvatin")
    for process, _ in started:
        process.terminate()
    assert [process.wait(60) for process, _ in started] == [0] * 5
    entries = [json.loads(line) for line in logs().splitlines() if line.startswith("{")]
    assert {
        (x["status"], x["project_id"]) for x in entries if "edits" in (x.get("route") or "")
    } == {(200, project)}
    assert not re.search("zorvatin|Traceback", logs())
    assert not list(suture.home.glob("*.sqlite3"))


def test_behind_a_tls_proxy_the_deployment_check_is_clean_and_cookies_are_secure(suture):
    suture.environment["SUTURE_URL"] = "https://suture.example"
    assert (
        "no issues (0 silenced)" in suture.run("check", "--deploy", "--fail-level=WARNING").stdout
    )
    server = suture.serve("--no-workers", port=(port := free_port()))
    with requests.Session() as session:
        session.trust_env, here = False, f"http://127.0.0.1:{port}"
        direct = session.get(f"{here}/login/", allow_redirects=False)
        assert direct.headers["Location"] == "https://suture.example/login/"
        proxied = {"Host": "suture.example", "X-Forwarded-Proto": "https"}
        page = session.get(
            server.link.replace(server.address, here), headers=proxied, allow_redirects=False
        )
        assert "Secure" in page.headers["Set-Cookie"]
        assert "max-age" in page.headers["Strict-Transport-Security"]
        assert session.get(f"{here}/ready", headers={"Host": "any"}).json() == {"status": "ok"}
    assert "Suture is running" in suture.run("restore", "any.zip", expect=1).stderr
