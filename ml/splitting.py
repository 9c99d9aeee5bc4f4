"""Text to tokens, sentences and passages, as clinical notes need it.

A line end closes a list's item, a table's row or a heading, but in hard-wrapped prose it is only
a blank. A stop ends a sentence unless it belongs to an abbreviation or to a list's number.

Where a line or a cell ends without punctuation, a stop of no width is put in, so that what a model
has learnt from prose holds for lists and tables too.
"""

from collections import deque
from collections.abc import Iterator, Sequence

import regex

from ml.mentions import LINE_ENDS, Fragment
from ml.tokens import Gap, Passage, Token

# A Han character, a run of letters, a run of digits, or any other visible grapheme. Splitting this
# finely lets a mention start or end inside "hip/leg", "20mg" or "drug-induced".
TOKEN = regex.compile(r"\p{Han}|[[\p{L}\p{M}]--\p{Han}]+|\p{N}+|(?![\s\p{Cc}\p{Cf}])\X", regex.V1)
_ABBREVIATIONS = frozenset(
    {"abd", "approx", "bilat", "ca", "cf", "dr", "dx", "esp", "fig", "fx", "hx", "incl", "inf"}
    | {"lat", "lt", "mr", "mrs", "ms", "neg", "no", "pos", "prof", "pt", "pts", "resp", "rt"}
    | {"rx", "st", "staph", "strep", "susp", "sx", "tx", "vit", "vs"}
)
_ITEM_OR_HEADING = regex.compile(
    r"\s*(?:[-*+#>•·–—▪◦]\s|\(?(?:\d{1,2}|[a-z])[.)]\s|\p{Lu}[\w /]{0,30}:(?:\s|$))"
)
_CELLS = regex.compile(r"\S(?: *\t\s*| {3,})\S|\|")
_COULD_END = regex.compile(r"[\w)](?<!\b(?:a|an|and|as|at|by|for|from|in|of|on|or|the|to|with))$")
_NARROWEST_WRAP = 36  # characters
# Bounds the work on text without stops or line ends. A mention across the cut is out of reach.
LONGEST_SENTENCE = 400  # tokens
_LONGEST_WORD = 200  # characters that a model sees of one token
_LINE = regex.compile(f"[^{LINE_ENDS}]+")

_Placed = tuple[Fragment, Token]


def split(text: str, passage_tokens: int = 0) -> list[Passage]:
    """Sentences, with neighbours joined as long as they fit into `passage_tokens`."""
    return list(passages(text, passage_tokens))


def passages(text: str, passage_tokens: int, start: int = 0) -> Iterator[Passage]:
    """Yield the passages of `split` one by one, from the one that begins at offset `start`."""
    joined: list[_Placed] = []
    for sentence in _sentences(_tokens(text, start)):
        if joined and len(joined) + len(sentence) > passage_tokens:
            yield _passage(text, joined)
            joined = []
        joined += sentence
    if joined:
        yield _passage(text, joined)


def _passage(text: str, placed: list[_Placed]) -> Passage:
    return Passage(text, [span for span, _ in placed], [token for _, token in placed])


def _sentences(tokens: Iterator[_Placed]) -> Iterator[list[_Placed]]:
    sentence: list[_Placed] = []
    for placed in tokens:
        if sentence and placed[1].gap == Gap.BREAK:
            yield sentence
            sentence = []
        sentence.append(placed)
        if len(sentence) > LONGEST_SENTENCE:
            second_half = range(LONGEST_SENTENCE, LONGEST_SENTENCE // 2, -1)
            stops = (at for at in second_half if sentence[at - 1][1].word in ".;,")
            cut = next(stops, LONGEST_SENTENCE)
            yield sentence[:cut]
            sentence = sentence[cut:]
    if sentence:
        yield sentence


def _tokens(text: str, start: int) -> Iterator[_Placed]:
    tokens: deque[Token] = deque(maxlen=2)  # the latest
    before = above = (0, 0)  # the last token's span, and the last line's
    line_start = max(text.rfind(end, 0, start) for end in LINE_ENDS) + 1
    for line in (found.span() for found in _LINE.finditer(text, line_start)):
        for number, found in enumerate(TOKEN.finditer(text, max(line[0], start), line[1])):
            word, at_line_end = found.group()[:_LONGEST_WORD], number == 0
            if at_line_end:
                gap = Gap.BLANK if tokens and _wraps(text, above, line) else Gap.BREAK
            else:
                between = text[before[1] : found.start()]
                wide = len(between) > 2 or "\t" in between
                gap = Gap.WIDE if wide else Gap.BLANK if between else Gap.NONE
            if tokens and tokens[-1].word in "。！？":  # no blank follows these
                gap = Gap.BREAK
            if gap and tokens and _ends_sentence(tokens, word, at_line_end=at_line_end):
                gap = Gap.BREAK
            if tokens and (stop := _missing_stop(text, before, found.start(), gap)):
                tokens.append(Token(stop, Gap.NONE))
                yield (before[1], before[1]), tokens[-1]
            tokens.append(Token(word, gap))
            before = found.span()
            yield before, tokens[-1]
        above = line


def _missing_stop(text: str, before: Fragment, start: int, gap: Gap) -> str:
    if gap == Gap.BREAK:
        return "" if text[before[0]] in ".!?:;,。！？" else "."
    between = text[before[1] : start]
    is_cell = gap == Gap.WIDE and (len(between) > 3 or "\t" in between)
    return ";" if is_cell and text[before[0]].isalpha() and text[start].isalpha() else ""


def _ends_sentence(tokens: Sequence[Token], following: str, *, at_line_end: bool) -> bool:
    if tokens[-1].word not in ".!?" or len(tokens) < 2:
        return False
    word, gap = tokens[-2]
    abbreviated = word.lower() in _ABBREVIATIONS or (len(word) == 1 and word.isalpha())
    numbers_an_item = word.isdigit() and gap == Gap.BREAK
    if tokens[-1].word == "." and (abbreviated or numbers_an_item):
        return False
    return at_line_end or following[0].isupper()


def _wraps(text: str, above: Fragment, below: Fragment) -> bool:
    """The upper line ends only because the lower one's first word did not fit on it."""
    upper, lower = text[slice(*above)].rstrip(), text[slice(*below)].rstrip()
    if not upper or not lower or text[above[1] : below[0]] not in ("\n", "\r\n", "\r"):
        return False
    if upper.endswith(":") or _ITEM_OR_HEADING.match(lower):
        return False
    if _CELLS.search(upper) or _CELLS.search(lower):
        return False
    if upper.endswith(",") and lower.lstrip()[0].islower():
        return True
    first_word = lower.split(maxsplit=1)[0]
    if upper.lstrip()[0].isupper() and _COULD_END.search(upper) and first_word.istitle():
        return False  # two items of a list without bullets
    # People who wrap by hand, and proportional fonts, leave a ragged edge.
    needed = len(upper) + 1 + len(first_word)
    return needed > max(0.8 * len(lower), _NARROWEST_WRAP)
