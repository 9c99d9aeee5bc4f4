"""The time from drawing a mention to its suggested details, while the project is pre-annotated."""

import shutil
import sys
from pathlib import Path
from statistics import quantiles

from playwright.sync_api import Page

from benchmarks.browser import logged_in
from benchmarks.finding_screen import FindingScreen
from benchmarks.harness import plain_queue, suture
from benchmarks.trained_projects import case_reports, load, trained_home

_DOCUMENTS, _DRAWS = 4, 15  # in each
_COPIES = 6  # of the corpus, to keep the worker busy
_TIME_THEM = """() => {
  window.waits = [];
  let released = 0;
  addEventListener("mouseup", (event) => (released = event.timeStamp), true);
  const onChange = ([{ target }]) => {
    if (target.dataset.details !== "shown" || !released) return;
    const start = released;
    released = 0;
    requestAnimationFrame(() => setTimeout(() => window.waits.push(performance.now() - start)));
  };
  new MutationObserver(onChange).observe(document.body, {
    subtree: true,
    attributeFilter: ["data-details"],
  });
}"""
_ASK_FOR_ALL = (
    "from annotator.learning.services import ask_for_all_suggestions; "
    "ask_for_all_suggestions(project=Project.objects.get())"
)


def _waiting(page: Page) -> int:
    path = "/api/v1/projects/1/learning/"
    return int(page.evaluate("(x) => fetch(x).then((y) => y.json())", path)["waiting_documents"])


def redraw_p95_ms(scratch: Path) -> dict[str, float]:
    corpus = case_reports(scratch)
    home, names = trained_home(corpus, scratch / "home"), corpus.names("test")[:_DOCUMENTS]
    load(home, corpus, names, "--text-only")
    plain_queue(home)
    suture(home, "preannotate", "bench")
    (more := scratch / "more").mkdir()
    for copy in range(_COPIES):
        for file in corpus.folder.glob("*.txt"):
            with Path(shutil.copy(file, more / f"z{copy}-{file.name}")).open("a") as text:
                text.write(f"\nCopy {copy}.")
    suture(home, "load", "bench", more)
    examples, with_details = dict(zip(names, corpus.examples("test"), strict=False)), 0
    with logged_in(home, with_workers=True) as page:
        suture(home, "shell", "--command", _ASK_FOR_ALL)
        at_first = _waiting(page)
        while _waiting(page) == at_first:
            page.wait_for_timeout(1000)
        screen = FindingScreen(page)
        page.evaluate(_TIME_THEM)
        page.get_by_role("button", name="Annotate").click()
        for _ in names:
            example = examples[screen.name()]
            screen.text = example.text
            there = {x.fragments for x in screen.look().mentions}
            missing = sorted({x.fragments for x in example.mentions} - there)
            for fragments in missing[:_DRAWS]:
                screen.drag(fragments[0])
                screen.wait_for_details()
                seen = screen.look()
                with_details += any(seen.focused in (x.mention, x.target) for x in seen.suggested)
            screen.finish()
        waits, left = page.evaluate("window.waits"), _waiting(page)
    print(f"{len(waits)} drawn, {with_details} with details; {left} unread", file=sys.stderr)
    if not left or not with_details:
        sys.exit("Pre-annotation ended too soon, or no detail was suggested.")
    return {"redraw_p95_ms": quantiles(waits, n=20)[-1]}
