"""Against a hub that the tests run on loopback, and that notes every request."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import torch
from safetensors.torch import load_file

COMMIT = "1" * 40
# A process of its own, since the hub's client reads its address once, and starts threads.
EVERY_WAY_TO_LOAD = """
import sys, ml
from ml.terms.embedder import Embedder, download
from tests.support.corpus import POSTS
Embedder(download("lab/safetensors"))(["leg pain"])
for name in ("lab/bin", "lab/safetensors"):
    folder = f"{sys.argv[1]}/{name[4:]}"
    ml.train(POSTS[:2], ml.Settings(encoder=name, epochs=1)).save(folder)
    ml.load(folder).predict(["leg pain"])
"""


class Hub(BaseHTTPRequestHandler):
    """Serves files, and says which commit a model is at."""

    def do_HEAD(self):
        self.server.asked.append(self.path)
        repository, _, rest = self.path[1:].partition("/resolve/")
        file = self.server.folder / repository / rest.partition("/")[2]
        content = file.read_bytes() if rest and file.is_file() else b""
        if found := re.fullmatch(r"/api/models/(lab/\w+)", self.path):
            content = json.dumps({"id": found[1], "sha": COMMIT, "private": False}).encode()
        self.send_response(200 if content else 404)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha1(content).hexdigest())
        self.send_header("Content-Length", str(len(content)))
        if not content:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, tiny_encoder):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.asked = tmp_path / "hub", []
        shutil.copytree(tiny_encoder, server.folder / "lab/safetensors")
        old = shutil.copytree(tiny_encoder, server.folder / "lab/bin")
        torch.save(load_file(old / "model.safetensors"), old / "pytorch_model.bin")
        (old / "model.safetensors").unlink()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_an_encoder_is_downloaded_once_and_then_loads_with_no_request(hub, tmp_path):
    def run(script):
        hub.asked.clear()
        environment = {k: v for k, v in os.environ.items() if not k.startswith(("HF_", "DISABLE_"))}
        environment |= {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": tmp_path / "cache",
            "no_proxy": "127.0.0.1",
        }
        subprocess.run([sys.executable, "-c", script, tmp_path], env=environment, check=True)
        return hub.asked

    asked = run("from ml.pretrained import fetch; fetch('lab/bin'); fetch('lab/safetensors')")
    assert any(path.endswith("/pytorch_model.bin") for path in asked)
    assert not any("/commits/" in path for path in asked)  # with which a conversion begins
    for note in (tmp_path / "cache").glob(".*.json"):  # the client renews these from day to day
        note.unlink()
    assert run(EVERY_WAY_TO_LOAD) == []
