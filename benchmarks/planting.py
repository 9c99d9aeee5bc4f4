"""Case reports with invented identifiers, planted and marked, and what a redacted export leaves."""

import io
import json
import random
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from annotator.formats.export_files import FORMAT_NAMES
from benchmarks import corpora
from benchmarks.harness import suture
from benchmarks.served import served

_SYLLABLES = [a + b for a in "bdgkmqvxz" for b in ("ax", "eq", "iz", "ov", "uk")]
_MENTION = re.compile(r"(?m)^(T\d+)\t(\S+) ([\d ;]+)\t(.*)$")


def _identifiers(rng: random.Random) -> list[tuple[str, str]]:
    first, last, town = ("".join(rng.choices(_SYLLABLES, k=3)).title() for _ in range(3))
    day = date(1931, 1, 1) + timedelta(rng.randrange(9000))
    return [
        ("Person", f"{first} {last}"),
        ("Person", last),
        ("Place", town),
        ("Calendar_date", rng.choice([f"{day}", f"{day:%d %B %Y}", f"{day:%d/%m/%Y}"])),
        ("Record_number", f"K{rng.randrange(10**7, 10**8)}"),
        ("Contact", f"020 7946 {rng.randrange(10**4):04}"),
        ("Contact", f"{first}@{town}.example".lower()),
    ]


def _planted(
    text: str, ann: str, identifiers: list[tuple[str, str]], rng: random.Random
) -> tuple[str, str]:
    """Each goes in at a blank, which may lie within a mention."""
    blanks = sorted(rng.sample([at for at, x in enumerate(text) if x == " "], len(identifiers)))
    added = [(at, f" {words}") for at, (_, words) in zip(blanks, identifiers, strict=True)]

    def moved(offset: int) -> int:
        return offset + sum(len(words) for at, words in added if at < offset)

    for at, words in reversed(added):
        text = text[:at] + words + text[at:]

    def line(old: re.Match[str]) -> str:
        spans = [[moved(int(x)) for x in pair.split()] for pair in old[3].split(";")]
        quote = " ".join(text[a:b] for a, b in spans)
        return f"{old[1]}\t{old[2]} {';'.join(f'{a} {b}' for a, b in spans)}\t{quote}"

    ann = _MENTION.sub(line, ann).rstrip("\n") + "\n"
    for number, (at, (label, words)) in enumerate(
        zip(blanks, identifiers, strict=True), start=9000
    ):
        ann += f"T{number}\t{label} {moved(at) + 1} {moved(at) + 1 + len(words)}\t{words}\n"
    return text, ann + f"#9000\tAnnotatorNotes T1\tAs {identifiers[1][1]} said\n"


def _contents(archive: bytes) -> Iterator[str]:
    """Every name and every file, also those within a workbook."""
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        for name in opened.namelist():
            yield name
            content = opened.read(name)
            yield from _contents(content) if name.endswith(".xlsx") else [content.decode()]


def _left(archive: bytes, planted: set[str]) -> int:
    everything = "\0".join(_contents(archive)).casefold()
    return sum(words.casefold() in everything for words in planted)


def _shifted_mentions(originals: Path, archive: bytes) -> int:
    """Those whose words, without the placeholders, are not those of the corpus as it came."""

    def words(text: str, ann: str) -> list[tuple[str, str, str]]:
        found = []
        for id_, label, spans, _ in (x for x in _MENTION.findall(ann) if int(x[0][1:]) < 9000):
            quote = "".join(text[int(a) : int(b)] for a, b in map(str.split, spans.split(";")))
            found.append((id_, label, re.sub(r"\[[A-Z][a-z_ ]+ \d+\]|\s", "", quote)))
        return found

    before = Counter(
        x
        for file in originals.glob("*.txt")
        for x in words(*(file.with_suffix(y).read_bytes().decode() for y in (".txt", ".ann")))
    )
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        names = [x[:-4] for x in opened.namelist() if x.endswith(".txt")]
        after = Counter(
            x
            for name in names
            for x in words(*(opened.read(name + y).decode() for y in (".txt", ".ann")))
        )
    return (before - after).total()


def redaction(scratch: Path) -> dict[str, float]:
    originals, folder, home = (
        corpora.unpacked("case-reports", scratch),
        scratch / "in",
        scratch / "home",
    )
    rng, planted, dates, records = random.Random(0), set(), set(), []
    folder.mkdir()
    for file in sorted(originals.glob("*.txt")):
        own = _identifiers(rng)
        planted |= {words for _, words in own}
        dates.add(own[3][1])
        name = f"{own[1][1]}-{own[4][1]}"
        text, ann = (file.with_suffix(x).read_bytes().decode() for x in (".txt", ".ann"))
        for suffix, content in zip((".txt", ".ann"), _planted(text, ann, own, rng), strict=True):
            (folder / f"{name}{suffix}").write_bytes(content.encode())
        records.append({"suture": 1, "name": name, "metadata": {"Seen in": own[2][1]}})
    (folder / "suture-record.jsonl").write_text("".join(f"{json.dumps(x)}\n" for x in records))
    suture(home, "load", f"Letters of {min(planted - dates)}", folder, "--accepted")
    with served(home) as site:
        for label in {label for label, _ in own}:
            site.send(f"labels/{site.label(label)}/", {"is_identifying": True}, "PATCH")
        left, unredacted = 0, _left(site.send("export/").content, planted)
    project = f"Letters of {min(planted - dates)}"
    for name in FORMAT_NAMES:
        for number, flags in enumerate(([], ["--shift-dates", "--keep-notes", "--keep-metadata"])):
            out = scratch / f"{name}-{number}.zip"
            suture(home, "export", project, out, "--format", name, "--redacted", "--anyway", *flags)
            left += _left(out.read_bytes(), planted - dates if flags else planted)
    return {
        "identifiers_planted": len(planted),
        "identifiers_in_a_plain_export": unredacted,
        "identifiers_left": left,
        "mentions_shifted": _shifted_mentions(originals, (scratch / "brat-0.zip").read_bytes()),
    }
