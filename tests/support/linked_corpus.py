"""An invented corpus with attributes and links, in which the nearest drug is never the cause."""

from itertools import permutations, product

from ml import Detail, Example, Mention
from tests.support.corpus import DRUGS, ann_of, brat_files

REACTIONS = ("cramps", "rash", "nausea")


def report(cause, other, had, lacked, degree):
    text = (
        f"I take {cause} daily and {other} for sleep.\nNow I have {degree} {had} but no {lacked}.\n"
    )

    def marked(label, word):
        return Mention(label, ((text.index(word), text.index(word) + len(word)),))

    drug, reaction, absent = marked("Drug", cause), marked("ADR", had), marked("ADR", lacked)
    details = [
        Detail("relation", "Caused_by", reaction, target=drug),
        Detail("attribute", "Negated", absent),
        Detail("attribute", "Severity", reaction, {"awful": "severe", "slight": "mild"}[degree]),
    ]
    return Example(text, [drug, marked("Drug", other), reaction, absent], details)


_EVERY = [
    report(*drugs, *reactions, degree)
    for drugs, reactions, degree in product(
        permutations(DRUGS, 2), permutations(REACTIONS, 2), ("awful", "slight")
    )
]
REPORTS = [_EVERY[at * 37 % len(_EVERY)] for at in range(44)]


def whole_ann_of(example):
    ids = {mention: f"T{number}" for number, mention in enumerate(example.mentions, start=1)}
    lines = (
        f"R{number}\t{x.name} Arg1:{ids[x.mention]} Arg2:{ids[x.target]}"
        if x.target
        else f"A{number}\t{x.name} {ids[x.mention]} {x.value}".rstrip()
        for number, x in enumerate(example.details, start=1)
    )
    return ann_of(example) + "".join(f"{line}\n" for line in lines)


def linked_files(examples, prefix="report"):
    return brat_files(examples, prefix, whole_ann_of)
