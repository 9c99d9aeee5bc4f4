"""Word files, from the XML of their bodies."""

from tests.support.files import zipped

_OFFICE = "http://schemas.openxmlformats.org"
_NAMESPACES = {
    "w": f"{_OFFICE}/wordprocessingml/2006/main",
    "m": f"{_OFFICE}/officeDocument/2006/math",
    "r": f"{_OFFICE}/officeDocument/2006/relationships",
    "mc": f"{_OFFICE}/markup-compatibility/2006",
    "wp": f"{_OFFICE}/drawingml/2006/wordprocessingDrawing",
    "pic": f"{_OFFICE}/drawingml/2006/picture",
    "w14": "http://schemas.microsoft.com/office/word/2010/wordml",
    "v": "urn:schemas-microsoft-com:vml",
    "o": "urn:schemas-microsoft-com:office:office",
}
_TYPES = {"htm": "text/html", "mht": "message/rfc822", "txt": "text/plain"}


def part(root, content):
    declared = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in _NAMESPACES.items())
    return f"<w:{root} {declared}>{content}</w:{root}>"


def relationships(*listed):
    """Each is an id, a kind and a target."""
    each = (
        f'<Relationship Id="{name}" Type="{_NAMESPACES["r"]}/{kind}" Target="{target}"/>'
        for name, kind, target in listed
    )
    namespace = f"{_OFFICE}/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{"".join(each)}</Relationships>'


def docx(body, files=None, **parts):
    """`parts` are the contents of styles, header and so on. `files` maps kind:path to content."""
    listed = {f"{kind}:word/{kind}9.xml": part(kind, content) for kind, content in parts.items()}
    listed |= files or {}
    paths = [key.partition(":") for key in listed]
    types = "".join(f'<Default Extension="{x}" ContentType="{y}"/>' for x, y in _TYPES.items())
    related = ((path, kind, f"../{path}") for kind, _, path in paths if kind)
    return zipped(
        {
            "[Content_Types].xml": f"<Types>{types}</Types>",
            "_rels/.rels": relationships(("1", "officeDocument", "word/main.xml")),
            "word/main.xml": part("document", f"<w:body>{body}</w:body>"),
            "word/_rels/main.xml.rels": relationships(*related),
            **{key.partition(":")[2]: content for key, content in listed.items()},
        }
    )


def tag(name, /, *content, **attributes):
    """An element of WordprocessingML, unless its name has another prefix."""
    name = name if ":" in name else f"w:{name}"
    written = "".join(f' {name.partition(":")[0]}:{x}="{y}"' for x, y in attributes.items())
    return f"<{name}{written}>{''.join(content)}</{name}>"


def run(text, *properties):
    return tag("r", tag("rPr", *properties), tag("t", text))


def paragraph(*content):
    """Plain words among the content become runs."""
    return tag("p", *(x if x.startswith("<") else run(x) for x in content))


def font(name):
    return tag("rFonts", ascii=name, hAnsi=name)
