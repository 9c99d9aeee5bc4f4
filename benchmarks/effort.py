"""Gestures per mention, link and attribute in real Chromium, the split key, and the editor's speed.

SPLIT=dev takes the dev posts instead, for tuning.
"""

import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import expect

import ml
from benchmarks import corpora
from benchmarks.browser import logged_in
from benchmarks.harness import chosen, plain_queue, register_model, report, suture
from benchmarks.keyboard_screen import KeyboardScreen
from benchmarks.latency import latency
from benchmarks.linking import linking
from benchmarks.screen import Screen
from benchmarks.scripted_annotator import Annotator, cover
from benchmarks.trained import trained
from ml.mentions import Fragments, sharing
from ml.scoring import distinct

SPLIT = os.environ.get("SPLIT", "test")
Figures = dict[str, float]


def load_posts(home: Path) -> dict[str, ml.Example]:
    """As the holdout, so that the phrase memory learns nothing from them."""
    ids = corpora.open_corpus("cadec-split") / f"{SPLIT}.id"
    texts = corpora.cadec() / "text"
    suture(home, "load", "bench", texts, "--ids", ids, "--labels", "ADR", "--split", "holdout")
    plain_queue(home)
    return dict(zip(ids.read_text().split(), getattr(corpora.cadec_splits(), SPLIT), strict=True))


def groups_of(post: ml.Example) -> list[set[Fragments]]:
    groups = sharing(distinct(post.text, post.mentions))
    return [{mention.fragments for mention in group} for group in groups]


def work_through(
    home: Path,
    posts: dict[str, ml.Example],
    work: Callable[[Screen, ml.Example], None],
    screen_type: type[Screen] = Screen,
) -> int:
    """The gestures of doing `work` on each post and accepting it, from the project's page on."""
    with logged_in(home) as page:
        screen = screen_type(page)
        page.get_by_role("button", name="Annotate").press("Enter")
        screen.gestures["Annotate"] += 1
        for _ in posts:
            name = screen.name()
            screen.text = posts[name].text
            work(screen, posts[name])
            screen.accept()
            expect(page.locator("h1")).not_to_have_text(name, timeout=60_000)
        page.get_by_text("No document is left open").wait_for()
    print(dict(screen.gestures.most_common()), file=sys.stderr)
    return screen.gestures.total()


def correcting(scratch: Path, *, with_model: bool, screen: type[Screen] = Screen) -> Figures:
    home = scratch / "home"
    posts = load_posts(home)
    if with_model:
        # The accuracy benchmark's model, so that one training serves both.
        model = trained("fast_0", corpora.cadec_splits(), ml.Settings(preset="fast"))
        model.save(home / "models/kept")
        register_model(home, vars(model.report))
        suture(home, "preannotate", "bench")
    gestures = work_through(
        home, posts, lambda screen, x: Annotator(screen, groups_of(x)).correct(), screen
    )
    suture(home, "export", "bench", scratch / "out")
    exported = corpora.examples((scratch / "out" / f"{name}.txt" for name in posts), None, None)
    gold = [distinct(post.text, post.mentions) for post in posts.values()]
    found = [distinct(post.text, post.mentions) for post in exported]
    wrong = sum(len(right ^ made) for right, made in zip(gold, found, strict=True))
    doubles = sum(len(post.mentions) for post in exported) - sum(map(len, found))
    mentions = [mention for some in gold for mention in some]
    if screen is KeyboardScreen:
        return {
            "keyboard_gestures_per_mention": gestures / len(mentions),
            "wrong_after_export": wrong + doubles,
        }
    if not with_model:
        return {
            "gestures_without_model": gestures / len(mentions),
            "wrong_after_export": wrong + doubles,
        }
    in_brat = len(posts) + sum(2 + 3 * (len(mention.fragments) - 1) for mention in mentions)
    return {
        "gestures_per_mention": gestures / len(mentions),
        "brat_gestures_per_mention": in_brat / len(mentions),
        "mentions": len(mentions),
        "wrong_after_export": wrong + doubles,
    }


def splitting(scratch: Path) -> Figures:
    presses: list[int | None] = []  # that each coordination took

    def split_each(screen: Screen, post: ml.Example) -> None:
        for group in groups_of(post):
            if len(group) == 1 or all(len(fragments) == 1 for fragments in group):
                continue
            screen.drag(cover(group))
            presses.append(None)
            for count in (1, 2, 3):
                screen.press("/")
                if {mention.fragments for mention in screen.drawn()} == group:
                    presses[-1] = count
                    break
            while screen.drawn():
                screen.press("Control+z")

    work_through(scratch / "home", load_posts(scratch / "home"), split_each)
    return {
        "split_first_reading": presses.count(1) / len(presses),
        "split_within_three": 1 - presses.count(None) / len(presses),
        "coordinations": len(presses),
    }


def main() -> None:
    parts: dict[str, Callable[[Path], Figures]] = {
        "with_model": partial(correcting, with_model=True),
        "without_model": partial(correcting, with_model=False),
        "keyboard": partial(correcting, with_model=True, screen=KeyboardScreen),
        "details": partial(linking, split=SPLIT),
        "split": splitting,
        "latency": latency,
    }
    figures: Figures = {}
    for part in chosen(parts):
        with tempfile.TemporaryDirectory() as scratch:
            # Several parts count what is wrong after their export.
            for name, value in parts[part](Path(scratch)).items():
                figures[name] = figures.get(name, 0) + value
    report({name: round(value, 3) for name, value in figures.items()})


if __name__ == "__main__":
    main()
