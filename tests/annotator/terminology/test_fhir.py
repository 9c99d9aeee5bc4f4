"""Against a server that the tests start on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from annotator.errors import UserError
from annotator.terminology import fhir
from annotator.terminology.models import Terminology
from tests.support.certificates import Authority
from tests.support.project import detail

_FULL_NAME = {"use": {"code": "900000000000003001"}, "value": "Pain (finding)"}
CONCEPTS = [
    {
        "system": fhir.SNOMED,
        "code": f"99900001100000010{n}",
        "display": f"Pain {n}",
        "designation": [_FULL_NAME],
    }
    for n in range(5)
]


def part(name, **parts):
    return {"name": name, "part": [{"name": k, "valueString": v} for k, v in parts.items()]}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        asked = dict(parse_qsl(url.query))
        self.server.asked.append(asked)
        words, status = asked.get("filter"), 200
        if words == "slow":
            self.server.released.wait(30)
            return
        if words == "moved":
            self.send_response(302)
            self.send_header("Location", "/fhir/ValueSet/$expand?filter=elsewhere")
            self.end_headers()
            return
        if words == "costly" or not url.path.startswith("/fhir/"):
            status, body = (
                422,
                {"resourceType": "OperationOutcome", "issue": [{"diagnostics": "Too costly"}]},
            )
        elif asked.get("code") == "invented":
            status, body = 404, {"resourceType": "OperationOutcome"}
        elif url.path == "/fhir/ValueSet/$expand":
            offset = int(asked.get("offset", 0))
            page = CONCEPTS[offset : offset + min(int(asked["count"]), 2)]
            version = {
                "name": "version",
                "valueUri": f"{fhir.SNOMED}|{fhir.SNOMED}/1/version/20260131",
            }
            expansion = {"total": 5, "contains": page, "parameter": [version]}
            body = {"resourceType": "ValueSet", "expansion": expansion}
        else:
            found = [{"name": "display", "valueString": "Pain"}, part("designation", value="Ache")]
            found += [part("property", code="parent", value="100005")]
            body = {"resourceType": "Parameters", "parameter": found}
        self.send_response(status)
        self.end_headers()
        self.wfile.write(b"<html>" if words == "garbled" else json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(shelf, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.released = [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        server.said = shelf.bench.run("terminology", "load", "T", f"{server.url}/fhir/").text
        yield server
        server.released.set()
        server.shutdown()


def test_a_search_pages_through_the_servers_answers(shelf, server):
    assert "release 20260131" in server.said
    assert "leaves this machine" in server.said
    found = shelf.search("a&b", "--limit", 3, "--branch", "100005")
    assert [(x["code"], x["tag"]) for x in found] == [(x["code"], "finding") for x in CONCEPTS[:3]]
    last = server.asked[-1]
    assert (last["filter"], last["activeOnly"]) == ("a&b", "true")
    assert last["url"] == "http://snomed.info/sct?fhir_vs=isa/100005"
    assert len(shelf.search("pain")) == 5
    concept = shelf.concept("1")
    assert (concept["synonyms"], concept["parents"]) == (["Ache"], ["100005"])
    assert server.asked[-1]["system"] == fhir.SNOMED


def test_an_edits_code_is_looked_up_once_and_kept_while_the_server_is_away(shelf, server):
    bench = shelf.bench
    bench.load({"a.txt": "pain", "a.ann": "T1\tADR 0 4\tpain\n"})
    bench.edit("a", detail("code", "T1", "T:invented", "Pain"), expect=400)
    bench.edit("a", detail("code", "T1", "T:1", "Pain"))
    Terminology.objects.update(url=f"{server.url}/other")
    bench.edit("a", detail("code", "T1", "T:1", "Ache"), detail("code", "T1", "T:2", "Pain"))
    assert [x["release"] for x in bench.document("a")["details"]] == ["20260131", ""]


def test_a_servers_faults_are_explained(shelf, server, monkeypatch):
    for words, cause in (("costly", "422: Too costly"), ("garbled", "no FHIR"), ("moved", "302")):
        with pytest.raises(UserError, match=cause):
            shelf.search(words)
    assert "elsewhere" not in [asked.get("filter") for asked in server.asked]
    for url, cause in ((f"{server.url}/other", "422"), (f"{server.url}/fhir?key=1", "its base")):
        with pytest.raises(UserError, match=cause):
            shelf.bench.run("terminology", "load", "T", url)
    assert len(shelf.search("pain")) == 5
    monkeypatch.setattr(fhir, "SECONDS", 0.2)
    with pytest.raises(UserError, match="did not answer in"):
        shelf.search("slow")


def test_a_private_authority_is_trusted_once_the_system_trusts_it(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    authority = Authority(tmp_path, monkeypatch)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked = []
        remote = fhir.FhirServer(f"{authority.secure(server)}/fhir", fhir.ALL_OF_SNOMED)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        with pytest.raises(UserError, match=r"certificate is not trusted.*add its authority"):
            remote.probe()
        authority.trust()
        assert remote.probe() == (fhir.SNOMED, "20260131")
        server.shutdown()
