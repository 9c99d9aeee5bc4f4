"""Real corpora in and out unchanged, and how loading and export scale. ONLY=fidelity or scale."""

import os
import shutil
import sys
import tempfile
from collections import Counter
from itertools import cycle
from pathlib import Path
from statistics import median

from benchmarks import corpora
from benchmarks.harness import chosen, measure, report, suture

OPEN_CORPORA = ("drug-labels", "case-reports", "drug-events")
SMALL, LARGE = 10_000, 100_000
REPEATS = 3


def brat_files(folder: Path) -> dict[Path, bytes]:
    paths = (path for path in folder.rglob("*") if path.suffix in (".txt", ".ann"))
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def mention_lines(folder: Path) -> Counter[tuple[str, bytes]]:
    return Counter(
        (path.name, line)
        for path in folder.glob("*.ann")
        for line in path.read_bytes().split(b"\n")
        if line.startswith(b"T")
    )


def fidelity(scratch: Path) -> dict[str, float]:
    home = scratch / "home"
    compared = changed = 0
    for name in OPEN_CORPORA:
        suture(home, "load", name, corpora.open_corpus(f"{name}.zip"), "--accepted")
        suture(home, "export", name, scratch / "out" / name)
        before, after = (
            brat_files(corpora.unpacked(name, scratch)),
            brat_files(scratch / "out" / name),
        )
        compared += len(before)
        changed += sum(before.get(path) != after.get(path) for path in {*before, *after})
    cadec = corpora.cadec()
    said = suture(home, "load", "cadec", cadec / "text", cadec / "original", "--accepted").output
    print(said, file=sys.stderr)
    suture(home, "export", "cadec", scratch / "out/cadec")
    loaded = mention_lines(cadec / "original")
    return {
        "compared_files": compared,
        "changed_files": changed,
        "cadec_mentions": loaded.total(),
        "cadec_lost_mentions": (loaded - mention_lines(scratch / "out/cadec")).total(),
        "cadec_reported_lines": said.count(".ann, line "),
    }


def write_posts(folder: Path, count: int) -> None:
    """CADEC's posts over and over, each made distinct by a last line."""
    cadec = corpora.cadec()
    posts = [
        (path.read_bytes(), (cadec / "original" / path.name).with_suffix(".ann").read_bytes())
        for path in sorted((cadec / "text").glob("*.txt"))
    ]
    folder.mkdir()
    for number, (text, ann) in zip(range(count), cycle(posts)):
        (folder / f"{number}.txt").write_bytes(text + f"Post {number}\n".encode())
        (folder / f"{number}.ann").write_bytes(ann)
    os.sync()  # or a load's commits would wait for these to reach the disk


def scale(scratch: Path) -> dict[str, float]:
    """Whole processes, start-up included; each load goes to an empty, migrated database."""
    empty, work = scratch / "empty", scratch / "work"
    suture(empty, "migrate")
    seconds: dict[str, float] = {}
    peak = 0.0
    for count in (SMALL, LARGE):
        posts = scratch / str(count)
        write_posts(posts, count)
        rounds = []
        for _ in range(REPEATS if count == SMALL else 1):
            shutil.copytree(empty, work)
            floor: list[str | Path] = [
                sys.executable,
                Path(__file__).with_name("floor.py"),
                posts,
                work / "floor",
            ]
            rounds.append(
                {
                    "floor": measure(floor),
                    "load": suture(work, "load", "posts", posts, "--accepted"),
                    "export": suture(work, "export", "posts", work / "out"),
                }
            )
            if (exported := sum(1 for _ in (work / "out").glob("*.ann"))) != count:
                sys.exit(f"{exported} of {count} posts came out.")
            shutil.rmtree(work)
        for step in rounds[0]:
            seconds[f"{step}_{count}"] = median(one[step].seconds for one in rounds)
        peak = max(rounds[0]["load"].peak_mb, rounds[0]["export"].peak_mb)
    return {
        **{f"{name}_seconds": round(value, 2) for name, value in seconds.items()},
        "load_growth": round(seconds[f"load_{LARGE}"] / seconds[f"load_{SMALL}"], 2),
        "export_growth": round(seconds[f"export_{LARGE}"] / seconds[f"export_{SMALL}"], 2),
        "load_vs_floor": round(seconds[f"load_{SMALL}"] / seconds[f"floor_{SMALL}"], 2),
        "peak_mb": round(peak),
    }


def main() -> None:
    parts = {"fidelity": fidelity, "scale": scale}
    figures: dict[str, float] = {}
    corpora.cadec()
    for name in chosen(parts):
        with tempfile.TemporaryDirectory() as scratch:
            figures |= parts[name](Path(scratch))
    report(figures)


if __name__ == "__main__":
    main()
