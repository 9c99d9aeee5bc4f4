"""How quickly the editor opens a long note, and paints after a key."""

import re
from dataclasses import fields
from itertools import pairwise
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import Page

import ml
from benchmarks.browser import logged_in
from benchmarks.harness import plain_queue, register_model, suture

# 30 words with five mentions, two of which have a gap.
_SENTENCE = (
    "After a week on the higher dose she reported muscle pain and weakness, a dry cough at "
    "night, and swelling of both ankles or wrists that had not been there. "
)
_MENTIONS = [
    ["muscle pain"],
    ["muscle", "weakness"],
    ["dry cough"],
    ["swelling of both ankles"],
    ["swelling of both", "wrists"],
]
# On "muscle … weakness" as a suggestion.
_EDITS = (".", "Control+z", ",", "/", "2", "Shift+ArrowRight", "-", "Delete", "Space", "Control+z")
_LINKING = (">", "1", "Control+z")
# Every other sentence's mentions become suggestions, each with its last fragment as an alternative.
_SUGGEST = """
from annotator.annotations.models import Mention
from annotator.learning.models import Preannotation, Suggestion
for x in Mention.objects.all():
    if (int(x.brat_id[1:]) - 1) % 10 < 5:
        read, _ = Preannotation.objects.get_or_create(
            document=x.annotation_set.document, model_version_id=1
        )
        Suggestion.objects.create(
            preannotation=read, label=x.label, fragments=x.fragments, confidence=0.7,
            alternatives=[[[x.label_id, x.fragments[-1:]]]],
        )
        x.delete()
"""
# A message that is posted from within a frame arrives when that frame has been painted.
_WATCH = """
const painted = () => new Promise((done) => requestAnimationFrame(() => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => done(performance.now());
  port2.postMessage(0);
}));
addEventListener("keydown", ({ timeStamp }) => {
  window.keyToPaint = painted().then((now) => now - timeStamp);
}, true);
window.opened = new Promise((done) => {
  const observer = new MutationObserver(() => {
    if (!document.querySelector(".piece")) return;
    observer.disconnect();
    done(painted());
  });
  observer.observe(document, { childList: true, subtree: true });
});
"""


def _write_note(path: Path, sentences: int) -> list[int]:
    """Write five mentions and three links for each sentence, and return where each starts."""
    text, lines, links = "", list[str](), list[str]()
    for number in range(1, sentences + 1):
        for parts in _MENTIONS:
            starts = (len(text) + _SENTENCE.index(part) for part in parts)
            spans = ";".join(f"{at} {at + len(x)}" for at, x in zip(starts, parts, strict=True))
            lines.append(f"T{len(lines) + 1}\tADR {spans}\t{' '.join(parts)}\n")
        if number % 2 == 0:  # the others' mentions become suggestions
            ids = [5 * number - 4 + at for at in range(5)]
            pairs = [*pairwise(ids), (ids[0], ids[4]), (ids[0], max(ids[0] - 10, 9))]
            links += [f"Arg1:T{one} Arg2:T{other}" for one, other in pairs]
        text += _SENTENCE + "\n" * (number % 5 == 0)
    lines += [f"R{number}\tWith {ends}\t\n" for number, ends in enumerate(links, start=1)]
    path.with_suffix(".txt").write_text(text)
    path.with_suffix(".ann").write_text("".join(lines))
    return [found.start() for found in re.finditer("After a week", text)]


def _measure(page: Page, address: str, sentences: list[int]) -> tuple[float, float]:
    """The median of five openings, and the 95th percentile of 130 keys all over the note."""
    openings, edits = [], []
    for _ in range(5):
        page.goto(address)
        openings.append(page.evaluate("opened"))
    page.keyboard.press("|")  # all links are drawn
    start, end = _SENTENCE.index("muscle"), _SENTENCE.index(", a dry")
    for at in sentences[:: len(sentences) // 10]:
        page.goto(f"{address}#{at + start}-{at + end}")
        page.wait_for_timeout(150)
        for key in (*_LINKING, *_EDITS):
            before = page.locator("aside").text_content()
            page.keyboard.press(key)
            edits.append(page.evaluate("keyToPaint"))
            assert page.locator("aside").text_content() != before, f"{key} changed nothing"
            page.wait_for_timeout(60)
    return median(openings), quantiles(edits, n=20)[-1]


def latency(scratch: Path) -> dict[str, float]:
    notes = scratch / "notes"
    notes.mkdir()
    in_long, in_short = _write_note(notes / "a-long", 200), _write_note(notes / "b-short", 20)
    suture(scratch / "home", "load", "bench", notes, "--labels", "ADR", "Symptom")
    plain_queue(scratch / "home")
    register_model(scratch / "home", {field.name: 0 for field in fields(ml.TrainingReport)})
    suture(scratch / "home", "shell", "--command", _SUGGEST)
    with logged_in(scratch / "home") as page:
        page.locator(".documents a").first.wait_for()
        long, short = page.locator(".documents a").evaluate_all("all => all.map((a) => a.href)")
        page.add_init_script(_WATCH)
        opening, edit = _measure(page, long, in_long)
        _, short_edit = _measure(page, short, in_short)
    return {
        "edit_p95_ms": edit,
        "short_edit_p95_ms": short_edit,
        "edit_growth": edit / short_edit,
        "open_ms": opening,
    }
