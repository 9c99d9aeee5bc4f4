"""Arbitrary valid brat documents, written without the product's code."""

from hypothesis import strategies as st

_AWKWARD = [
    "\r\n",
    "\n",
    "\r",
    "\ufeff",
    "😀",
    "e\u0301",
    "\u2028",
    "\x85",
    "\f",
    "\t",
    " ",
    "pain",
]
_characters = st.characters(codec="utf-8", exclude_characters="\0")
texts = st.lists(st.sampled_from(_AWKWARD) | st.text(_characters, max_size=4), max_size=12).map(
    "".join
)
_names = st.sampled_from(["ADR", "Drug", "Effet-indésirable", "T1"])
_free = st.text(st.characters(codec="utf-8", exclude_categories=["Cc", "Zl", "Zp"]), max_size=8)


@st.composite
def brat_documents(draw):
    text = draw(texts)
    lines, labels = [], {}
    for number in draw(st.lists(st.integers(1, 99), unique=True, max_size=5)):
        edges = sorted(draw(st.sets(st.integers(0, len(text)), max_size=6)))
        fragments = [
            (start, end)
            for start, end in zip(edges[::2], edges[1::2], strict=False)
            if text[start:end].splitlines() == [text[start:end]]
        ]
        if fragments := draw(st.permutations(fragments)):
            labels[f"T{number}"] = draw(_names)
            offsets = ";".join(f"{start} {end}" for start, end in fragments)
            quote = " ".join(text[start:end] for start, end in fragments)
            lines.append(f"T{number}\t{labels[f'T{number}']} {offsets}\t{quote}")
    spans, targets = list(labels), list(labels)
    for n, kind in enumerate(
        draw(st.lists(st.sampled_from("AMNRE#*"), max_size=6)) if spans else []
    ):
        span, one, other = (draw(st.sampled_from(ids)) for ids in (spans, targets, targets))
        forms = {
            "A": f"A{n}\tSeverity {one}{draw(st.sampled_from(['', ' High']))}",
            "M": f"M{n}\tNegated {one}",
            "N": f"N{n}\tReference {one} SCT:007\t{draw(_free)}",
            "R": f"R{n}\tCauses Arg1:{one} Arg2:{other}{draw(st.sampled_from(['', chr(9)]))}",
            "E": f"E{n}\t{labels[span]}:{span} {draw(st.sampled_from(['', f'Theme:{one}']))}",
            "#": f"#{n}\tAnnotatorNotes {one}\t{draw(_free)}",
            "*": f"*\tEquiv {one} {other}",
        }
        lines.append(forms[kind])
        targets += [f"{kind}{n}"] * (kind in "RE")
    ann = "\n".join(draw(st.permutations(lines)))
    return text, ann + ("\n" if lines and draw(st.booleans()) else "")
