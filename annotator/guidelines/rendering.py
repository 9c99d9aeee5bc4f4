"""Markdown as HTML that is safe to put in a page: no raw HTML, and nothing that is fetched."""

from markdown_it import MarkdownIt
from markdown_it.token import Token

# CommonMark with tables and strikethrough, and with HTML off. A line break stays one, so that a
# guideline in plain text keeps its lines.
_MARKDOWN = MarkdownIt("js-default", {"breaks": True})
_TOP_HEADING = 3  # the page has the two levels above


def as_html(markdown: str) -> str:
    blocks = _MARKDOWN.parse(markdown)
    levels = sorted({x.tag for x in blocks if x.type == "heading_open"})
    for block in blocks:
        if block.tag in levels:
            block.tag = f"h{min(_TOP_HEADING + levels.index(block.tag), 6)}"
        if style := block.attrs.pop("style", None):  # the content policy forbids inline styles
            block.attrSet("class", str(style).replace("text-align:", "align-"))
        if block.children:
            block.children = [new for x in block.children for new in _without_fetching(x)]
            for link in (x for x in block.children if x.type == "link_open"):
                link.attrs |= {"target": "_blank", "rel": "noreferrer"}
    return str(_MARKDOWN.renderer.render(blocks, _MARKDOWN.options, {}))


def _without_fetching(token: Token) -> list[Token]:
    """An image becomes a link to it, unless its data are in its address."""
    address = str(token.attrGet("src"))
    if token.type != "image" or address.startswith("data:"):
        return [token]
    return [
        Token("link_open", "a", 1, attrs={"href": address}),
        Token("text", "", 0, content=token.content or address),
        Token("link_close", "a", -1),
    ]
