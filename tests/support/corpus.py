"""An invented corpus so regular that a tiny model learns it without a fault."""

from itertools import product

from ml import Example, Mention

DRUGS = ("zorvatin", "calmex", "dolorin", "statrex")
SITES = ("muscle", "joint", "leg", "back")
FEELINGS = (("pain", "fatigue"), ("cramps", "stiffness"), ("pain", "weakness"))


def post(drug, site, first, second):
    text = f"I take {drug} daily.\nNow I have {site} {first} and {second} all day.\n"

    def at(words):
        return text.index(words), text.index(words) + len(words)

    return Example(
        text,
        [
            Mention("Drug", (at(drug),)),
            Mention("ADR", (at(f"{site} {first}"),)),
            Mention("ADR", (at(site), at(second))),
        ],
    )


POSTS = [post(drug, site, *feelings) for drug, site, feelings in product(DRUGS, SITES, FEELINGS)]


def joined(examples):
    """One note, with each of them as a line."""
    text, mentions = "", []
    for example in examples:
        for one in example.mentions:
            moved = tuple((start + len(text), end + len(text)) for start, end in one.fragments)
            mentions.append(Mention(one.label, moved))
        text += f"{example.text}\n"
    return Example(text, mentions)


def ann_of(example):
    return "".join(
        f"T{number}\t{m.label} {';'.join(f'{s} {e}' for s, e in m.fragments)}"
        f"\t{m.quote(example.text)}\n"
        for number, m in enumerate(example.mentions, start=1)
    )


def brat_files(examples, prefix="post", as_ann=ann_of):
    files = {}
    for number, example in enumerate(examples):
        files[f"{prefix}-{number:02}.txt"] = example.text
        files[f"{prefix}-{number:02}.ann"] = as_ann(example)
    return files
