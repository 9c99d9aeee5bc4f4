"""Against a server that the tests start on loopback."""

import io
import logging
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from annotator.audit.models import Entry
from annotator.errors import UserError
from annotator.terminology import fhir_calls, fhir_client
from annotator.terminology.client_secrets import secret_path
from annotator.terminology.fhir import ALL_OF_SNOMED, SNOMED, FhirServer
from annotator.terminology.fhir_client import Credentials
from annotator.terminology.fhir_resources import read_lookup
from annotator.terminology.models import Terminology
from annotator.terminology.services import check_credentials
from tests.support import fhir_server as made
from tests.support.certificates import Authority
from tests.support.fhir_server import CLIENT, FINDING, OEDEMA, PAIN, RETIRED, SECRET
from tests.support.project import detail
from tests.support.waiting import eventually

PAINS = [x for x, known in made.CONCEPTS.items() if "Pain" in known.terms[0] and known.active]


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(fhir_client, "_tokens", {})
    with made.FakeServer() as server:
        server.start()
        yield server
        server.released.set()
        server.shutdown()


@pytest.fixture
def remote(server):
    return FhirServer(f"{server.url}/fhir", ALL_OF_SNOMED, SNOMED)


@pytest.fixture(params=["Snowstorm", "plain R4"])
def any_remote(request, server, remote):
    server.is_plain = request.param == "plain R4"
    return remote


@pytest.fixture
def guarded(server, remote):
    server.needs_token = True
    return replace(remote, credentials=Credentials(f"{server.url}/token", CLIENT, SECRET))


def codes(concepts):
    return [concept.code for concept in concepts]


def test_pages_follow_each_other_without_the_inactive(any_remote):
    pages = [any_remote.search("pain", limit=21, offset=offset) for offset in (0, 21, 42, 63)]
    assert [code for page in pages for code in codes(page)] == PAINS
    assert codes(any_remote.search("pain", limit=20, offset=5)) == PAINS[5:25]
    assert RETIRED in codes(any_remote.search("pain", limit=3, inactive=True))


def test_two_letters_are_searched_for(any_remote):
    [found] = any_remote.search("MI", limit=20)
    assert (found.term, found.tag) == ("Heart injury", "finding")


def test_a_concept_has_its_definition_and_named_relatives(any_remote):
    concept = any_remote.describe(PAIN)
    assert (concept.active, concept.definition, concept.synonyms) == (True, "It hurts.", ["Ache"])
    assert [x.term for x in (*concept.parents, concept.children[0])] == ["Finding", "Pain 0"]
    assert all(child.term != child.code for child in concept.children)
    assert (any_remote.describe(RETIRED).active, any_remote.describe("777777")) == (False, None)


@pytest.mark.parametrize(
    "said",
    [
        {"name": "inactive", "valueBoolean": True},
        {
            "name": "property",
            "part": [
                {"name": "code", "valueString": "inactive"},
                {"name": "valueBoolean", "valueString": "true"},
            ],
        },
    ],
)
def test_either_of_snowstorms_ways_says_that_a_concept_is_inactive(said):
    assert not read_lookup("1", {"parameter": [said]}).active


@pytest.mark.parametrize(
    "value_set",
    [
        f"{SNOMED}/123456?fhir_vs=refset/{made.REFSET}",
        f"{ALL_OF_SNOMED}=ecl/%5E{made.REFSET}%20OR%20{made.CLINIC}",
        made.STORED,
    ],
)
def test_a_branch_lies_within_the_value_set(remote, value_set):
    chosen = replace(remote, value_set=value_set)
    chosen.check_branch(PAIN)
    assert codes(chosen.search("pain", limit=20, branch=PAIN)) == ["200003", "200044"]


def test_a_branch_is_an_active_concept_that_leaves_something(server, remote):
    remote.check_branch(FINDING)
    assert not any("filter" in asked for asked in server.asked)
    chosen = replace(remote, value_set=f"{SNOMED}/123456?fhir_vs=isa/{PAIN}")
    for code, cause in (
        ("777777", "has no concept 777777"),
        (RETIRED, "is retired"),
        ("1 OR 2", "a concept's id"),
        (OEDEMA, "The value set has neither"),
    ):
        with pytest.raises(UserError, match=cause):
            chosen.check_branch(code)
    assert server.asked[-2]["version"] == f"{SNOMED}/123456"


def test_the_command_keeps_the_language(shelf, server):
    said = shelf.bench.run("terminology", "load", "T", f"{server.url}/fhir/", "--language", "en-GB")
    assert all(words in said.text for words in ("release 20260131", "leaves this machine"))
    assert (shelf.terms("edema"), shelf.concept(OEDEMA)["term"]) == (["Oedema"], "Oedema")
    for url, cause in ((f"{server.url}/other", "422"), (f"{server.url}/fhir?key=1", "its base")):
        with pytest.raises(UserError, match=cause):
            shelf.bench.run("terminology", "load", "T", url)
    assert shelf.terms("edema") == ["Oedema"]


def test_an_edits_code_is_looked_up_once_and_kept_while_the_server_is_away(bench, server):
    bench.run("terminology", "load", "T", f"{server.url}/fhir")
    bench.load({"a.txt": "pain", "a.ann": "T1\tADR 0 4\tpain\n"})
    pain, oedema = f"T:{PAIN}", f"T:{OEDEMA}"
    bench.edit("a", detail("code", "T1", "T:777777", "Pain"), expect=400)
    bench.edit("a", detail("code", "T1", pain, "Pain"))
    Terminology.objects.update(url=f"{server.url}/other")
    bench.edit("a", detail("code", "T1", pain, "Ache"), detail("code", "T1", oedema, "Edema"))
    assert [x["release"] for x in bench.document("a")["details"]] == ["20260131", ""]


def test_a_servers_faults_are_explained(server, remote, monkeypatch):
    for words, cause in (("costly", "422: Too costly"), ("garbled", "no FHIR"), ("moved", "302")):
        with pytest.raises(UserError, match=cause):
            remote.search(words, limit=1)
    assert "elsewhere" not in [asked.get("filter") for asked in server.asked]
    monkeypatch.setattr(fhir_client, "SECONDS", 0.2)
    with pytest.raises(UserError, match="did not answer in"):
        remote.search("hang", limit=1)


def test_a_hanging_server_holds_only_three_threads(server, remote, monkeypatch):
    with ThreadPoolExecutor(8) as threads:
        monkeypatch.setattr(fhir_calls, "PATIENCE", 20)
        assert all(threads.map(lambda _: remote.search("pain", limit=1), range(8)))
        monkeypatch.setattr(fhir_calls, "PATIENCE", 0.05)
        server.asked.clear()
        began = time.monotonic()
        calls = [threads.submit(remote.search, "hang", limit=1) for _ in range(8)]
        eventually(lambda: sum(x.done() for x in calls) == 5 and len(server.asked) == 3)
        assert time.monotonic() - began < fhir_client.SECONDS
        assert all("still wait" in str(x.exception()) for x in calls if x.done())
        server.released.set()
    assert remote.search("pain", limit=1)


@pytest.mark.parametrize("secret_in_body", [False, True])
def test_a_token_is_kept_until_it_ends_or_is_refused(server, guarded, secret_in_body):
    server.secret_in_body = secret_in_body
    assert guarded.describe(PAIN)
    assert (codes(guarded.search("ache", limit=1)), server.issued) == ([PAIN], 1)
    server.tokens.clear()
    server.lifetime = 1
    assert (codes(guarded.search("ache", limit=1)), server.issued) == ([PAIN], 2)
    assert (codes(guarded.search("ache", limit=1)), server.issued) == ([PAIN], 3)


def test_a_failed_login_is_explained_without_secrets(server, guarded):
    def fault(words="pain", **changed):
        with pytest.raises(UserError) as refusal:
            replace(guarded, credentials=replace(guarded.credentials, **changed)).search(
                words, limit=1
            )
        return str(refusal.value)

    assert "gave no token (invalid_client: Not Basic …)" in fault(client_secret="wrong")
    assert "gave no token (its answer holds none)" in fault(token_url=f"{server.url}/other")
    assert fault("costly").endswith("Too costly Bearer …")
    with pytest.raises(UserError, match=r"401.*Give a client's id and secret"):
        replace(guarded, credentials=None).probe()


def test_a_secret_leaves_the_machine_only_by_https():
    secure, open_ = "https://tx.invalid/fhir", "http://tx.invalid/fhir"
    check_credentials(secure, Credentials(secure, CLIENT, SECRET))
    for url, token_url in ((secure, open_), (open_, secure)):
        with pytest.raises(UserError, match="needs https"):
            check_credentials(url, Credentials(token_url, CLIENT, SECRET))


@pytest.mark.django_db(transaction=True)
def test_the_secret_is_in_no_answer_log_or_backup(shelf, server, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG)
    server.needs_token, bench = True, shelf.bench
    body = {"name": "T", "url": f"{server.url}/fhir", "token_url": f"{server.url}/token"}
    body |= {"client_id": CLIENT, "client_secret": SECRET, "scope": "read"}
    answer = bench.api.post("/api/v1/terminologies/servers/", body, format="json")
    assert (answer.status_code, server.tokens) == (201, {"token-1-read"})
    first = secret_path(Terminology.objects.get().secret_name)
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{SECRET}\n"))
    login = "--token-url", body["token_url"], "--client-id", CLIENT
    said = bench.run("terminology", "load", "T", body["url"], *login).text
    second = secret_path(Terminology.objects.get().secret_name)
    assert (shelf.terms("ache"), first.exists()) == (["Pain"], False)
    assert second.stat().st_mode & 0o077 == 0
    bench.run("backup", bench.folder / "backup.zip")
    with zipfile.ZipFile(bench.folder / "backup.zip") as backup:
        saved = [backup.read(name) for name in backup.namelist()]
    listed = bench.api.get("/api/v1/terminologies/").content
    seen = answer.content, listed, said, caplog.text, list(Entry.objects.values()), saved
    assert "s3cret" not in str(seen)
    assert "filter=" not in caplog.text
    second.unlink()
    with pytest.raises(UserError, match="connect the server again"):
        shelf.search("ache")


def test_a_private_authority_is_trusted_once_the_system_trusts_it(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    authority = Authority(tmp_path, monkeypatch)
    with made.FakeServer() as server:
        url, server.needs_token = authority.secure(server), True
        credentials = Credentials(f"{url}/token", CLIENT, SECRET)
        remote = FhirServer(f"{url}/fhir", ALL_OF_SNOMED, credentials=credentials)
        server.start()
        with pytest.raises(UserError, match=r"certificate is not trusted.*add its authority"):
            remote.probe()
        authority.trust()
        assert remote.probe() == (SNOMED, "20260131")
        server.shutdown()
