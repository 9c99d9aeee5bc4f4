"""A FHIR terminology server on loopback, with invented concepts.

By default it behaves as Snowstorm does. It refuses a filter under three characters and an offset
that is no multiple of the count, ignores `activeOnly`, names no parent or child, and says that a
concept is inactive in a parameter of its own and in a string. With `is_plain`, it follows the R4
specification and no more: it knows no ECL, and gives at most seven concepts at a time.
"""

import json
import re
import threading
from base64 import b64decode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote_plus, urlsplit

SNOMED = "http://snomed.info/sct"
FINDING, PAIN, INFARCT, OEDEMA, RETIRED, CLINIC = (f"10000{n}" for n in range(6))
REFSET, STORED = "900001", "https://values.invalid/ours"
CLIENT, SECRET = "suture", "s3cret/+word"


class Known(NamedTuple):
    terms: tuple[str, ...]
    parent: str = ""
    active: bool = True
    british: str = ""
    definition: str = ""


CONCEPTS = {
    FINDING: Known(("Finding",)),
    PAIN: Known(("Pain", "Ache"), FINDING, definition="It hurts."),
    INFARCT: Known(("Heart injury", "MI - heart injury"), FINDING),
    OEDEMA: Known(("Edema",), FINDING, british="Oedema"),
    RETIRED: Known(("Pain of old",), active=False),
    CLINIC: Known(("Pain clinic",)),
} | {f"2000{n:02}": Known((f"Pain {n}",), PAIN) for n in range(45)}
MEMBERS = {CLINIC, OEDEMA, "200003", "200044"}  # of the reference set, and of the stored value set


class RefusalError(Exception):
    pass


def _below(code):
    return {code}.union(*(_below(x) for x, known in CONCEPTS.items() if known.parent == code))


def _constrained(ecl):
    """As much of ECL as has <<, ^, OR, AND and brackets."""
    if both := re.fullmatch(r"\((.*)\) AND (<<\d+)", ecl):
        return _constrained(both[1]) & _constrained(both[2])
    found = set()
    for part in ecl.split(" OR "):
        if not (simple := re.fullmatch(r"(<<|\^|) ?(\d{6,18})", part)):
            raise RefusalError(400, f"Syntax error in {ecl}")
        found |= {"<<": _below(simple[2]), "^": MEMBERS, "": {simple[2]}}[simple[1]]
    return found


def _parameter(name, **parts):
    listed = [{"name": key, kind: value} for key, (kind, value) in parts.items()]
    return {"name": name, "part": listed}


def _display(code, language):
    return (language == "en-GB" and CONCEPTS[code].british) or CONCEPTS[code].terms[0]


def _designations(code):
    known = CONCEPTS[code]
    typed = [("900000000000003001", f"{known.terms[0]} (finding)")]
    typed += [("900000000000013009", term) for term in (*known.terms, known.british)]
    typed += [("900000000000550004", known.definition)]
    return [{"use": {"system": SNOMED, "code": x}, "value": term} for x, term in typed if term]


class FakeServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.is_plain = self.needs_token = False
        self.secret_in_body, self.lifetime = False, 300
        self.asked, self.tokens, self.issued = [], set(), 0
        self.released = threading.Event()

    def start(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def members(self, url):
        if url == STORED:
            return MEMBERS
        implicit = re.fullmatch(rf"{SNOMED}[/\w]*\?fhir_vs(?:=(isa|refset|ecl)/(.*))?", url)
        if not implicit or (self.is_plain and implicit[1] == "ecl"):
            raise RefusalError(404, "There is no such value set")
        if not implicit[1]:
            return set(CONCEPTS)
        operator = {"isa": "<<", "refset": "^", "ecl": ""}[implicit[1]]
        return _constrained(operator + unquote_plus(implicit[2]))

    def expand(self, asked):
        words, offset, count = asked.get("filter"), int(asked.get("offset", 0)), int(asked["count"])
        if not self.is_plain and words is not None and len(words) < 3:
            raise RefusalError(500, "The search term is too short")
        if not self.is_plain and offset % count:
            raise RefusalError(400, "The offset is no multiple of the count")

        def fits(known):
            own = " ".join(known.terms).lower().split()
            if self.is_plain and asked.get("activeOnly") == "true" and not known.active:
                return False
            return all(any(x.startswith(y) for x in own) for y in (words or "").lower().split())

        members = self.members(asked["url"])
        codes = [code for code, known in CONCEPTS.items() if code in members and fits(known)]
        contains = [
            {"system": SNOMED, "code": code, "designation": _designations(code)}
            | {"display": _display(code, asked.get("displayLanguage"))}
            | ({} if CONCEPTS[code].active else {"inactive": True})
            for code in codes[offset : offset + (min(count, 7) if self.is_plain else count)]
        ]
        version = {"name": "version", "valueUri": f"{SNOMED}|{SNOMED}/1/version/20260131"}
        expansion = {"total": len(codes), "contains": contains, "parameter": [version]}
        return {"resourceType": "ValueSet", "expansion": expansion}

    def look_up(self, asked):
        if asked["system"] != SNOMED or not (known := CONCEPTS.get(code := asked["code"])):
            raise RefusalError(404, "There is no such code")
        found = [{"name": "display", "valueString": _display(code, asked.get("displayLanguage"))}]
        found += [
            _parameter(
                "designation", use=("valueCoding", x["use"]), value=("valueString", x["value"])
            )
            for x in _designations(code)
        ]
        properties = [("child", x) for x, other in CONCEPTS.items() if other.parent == code]
        properties += [("parent", known.parent)] if known.parent else []
        found += [
            _parameter("property", code=("valueCode", name), value=("valueCode", other))
            for name, other in properties
        ]
        if self.is_plain:
            inactive = {"value": ("valueBoolean", not known.active)}
        else:
            inactive = {"valueBoolean": ("valueString", json.dumps(not known.active))}
            found.append({"name": "inactive", "valueBoolean": not known.active})
        found.append(_parameter("property", code=("valueCode", "inactive"), **inactive))
        return {"resourceType": "Parameters", "parameter": found}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        server.asked.append(asked := dict(parse_qsl(url.query)))
        operations = {
            "/fhir/ValueSet/$expand": server.expand,
            "/fhir/CodeSystem/$lookup": server.look_up,
        }
        words, token = asked.get("filter"), self.headers.get("Authorization", "")
        try:
            if words == "hang":
                server.released.wait(30)
            elif words == "moved":
                self._answer(302, "", Location="/fhir/ValueSet/$expand?filter=elsewhere")
            elif words == "garbled":
                self._answer(200, "<html>")
            elif server.needs_token and token.removeprefix("Bearer ") not in server.tokens:
                raise RefusalError(401, f"No access with “{token}”")
            elif words == "costly" or url.path not in operations:
                raise RefusalError(422, f"Too costly {token}")
            else:
                self._answer(200, operations[url.path](asked))
        except RefusalError as refusal:
            status, said = refusal.args
            issues = [{"severity": "error", "diagnostics": said}]
            self._answer(status, {"resourceType": "OperationOutcome", "issue": issues})

    def do_POST(self):
        server, basic = self.server, self.headers.get("Authorization", "")
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if server.secret_in_body:
            is_known = (form.get("client_id"), form.get("client_secret")) == (CLIENT, SECRET)
        else:
            pair = b64decode(basic.removeprefix("Basic ")).decode()
            is_known = unquote_plus(pair) == f"{CLIENT}:{SECRET}"
        if self.path != "/token":
            self._answer(404, "<html>")
        elif is_known and form["grant_type"] == "client_credentials":
            server.issued += 1
            server.tokens.add(token := f"token-{server.issued}-{form.get('scope')}")
            given = {"access_token": token, "token_type": "Bearer", "expires_in": server.lifetime}
            self._answer(200, given)
        else:
            self._answer(401, {"error": "invalid_client", "error_description": f"Not {basic}"})

    def _answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *_):
        pass
