"""An .ann from words."""


def marked(text, *mentions, more=""):
    """Each mention is a label, and its fragments' words. Words mean their first place."""
    lines = []
    for number, (label, *pieces) in enumerate(mentions, start=1):
        places = ";".join(f"{text.index(x)} {text.index(x) + len(x)}" for x in pieces)
        lines.append(f"T{number}\t{label} {places}\t{' '.join(pieces)}\n")
    return "".join(lines) + more


def pair(name, text, *mentions, more=""):
    return {f"{name}.txt": text, f"{name}.ann": marked(text, *mentions, more=more)}
