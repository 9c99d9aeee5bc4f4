"""Long notes made of the demo's lines, and a real worker's memory while it reads one."""

import random
import re
import sys
import time
from pathlib import Path

import psutil

from annotator.demo.documents import demo_documents
from benchmarks.site import site
from ml.presets import PRESETS

SHAPES = ("prose", "no sentence ends", "no blanks")
_CHARACTERS = 1_000_000
_PATIENCE = 3600  # seconds
_NOTE = """
from annotator.corpus.models import Document
print([x.pk for x in Document.objects.filter(name="note")])"""


def long_note(characters: int, shape: str, rng: random.Random) -> str:
    lines = [line for document in demo_documents() for line in document.text.splitlines()]
    text = "\n".join(rng.choices(lines, k=characters // 10))
    if shape == "no sentence ends":
        text = " ".join(re.findall(r"\w+", text.lower()))
    if shape == "no blanks":
        text = "".join(text.split())
    return text[:characters]


def peak_mb() -> int:
    """The resident peak of the worker of `serve` that reads 40 posts and a 1 MB note."""
    with site(on_servers=False) as own:
        own.environment["SUTURE_ENCODER"] = ""
        [manager] = own.stage(100, 60, 0, suggested=False)
        own.load("note", long_note(_CHARACTERS, "prose", random.Random(0)), "--split=train")
        own.run("train", "Team", "--preset=fast", "--epochs=4")
        own.start()
        [worker] = [
            child
            for child in psutil.Process(own.processes["serve"].pid).children()
            if child.cmdline()[-2:] == ["worker", "general"]
        ]
        deadline = time.monotonic() + _PATIENCE
        while (learning := manager.insist("learning/")[1])["waiting_documents"]:
            failure = (learning["preannotation"] or {}).get("error")
            if failure or not worker.is_running() or time.monotonic() > deadline:
                sys.exit(f"The long note was not read. {failure or 'Its worker died or hangs.'}")
            time.sleep(2)
        if learning["current"]["encoder"] != PRESETS["fast"].encoder:
            sys.exit(f"The model lacks its encoder. {learning['current']['notice']}")
        [note] = own.shell(_NOTE)
        document = manager.insist(f"documents/{note}/")[1]
        if document["suggestions_state"] != "ready" or len(document["text"]) != _CHARACTERS:
            sys.exit(f"The long note was not read: {manager.insist('learning/unread/')[1]}")
        print(f"long_note: {len(document['suggestions']):,} suggestions", file=sys.stderr)
        status = Path(f"/proc/{worker.pid}/status").read_text()
        return round(int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6)
