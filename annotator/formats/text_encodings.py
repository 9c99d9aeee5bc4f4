"""Which encoding some bytes are in. chardet ranks them, and a close call is put to a person.

The bytes `b\\xf3l g\\xb3owy` are "ból głowy" in Windows-1250 and "ból g³owy" in Windows-1252. In
a Polish letter chardet is sure of the first. Alone they say too little, so they raise an
`EncodingQuestion`, which is answered by looking at both.
"""

import codecs
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import regex

from annotator.errors import UserError
from annotator.formats import limits
from annotator.formats.records import FILE, NAMES, EncodingQuestion, FormatError

_UNMARKED = ("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
# Their own bytes say which they are, so a person's choice is not needed, and does not apply.
_EVIDENT = ("utf-8", "utf-8-sig", "utf-16", "utf-32", "iso2022_jp_2", *_UNMARKED)
_ASIAN = ("cp932", "gb18030", "big5hkscs", "cp949", "cp874")
CODE_PAGES = (  # the commonest first
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", *_ASIAN),
    *("iso8859-2", "iso8859-5", "iso8859-7", "koi8-r", "euc_jis_2004"),
    *("cp850", "cp852", "cp866", "mac-roman"),
)
DOS_PAGES = ("cp850", "cp852", "cp866", "cp737", "cp857", "cp775", *_ASIAN)  # of names in zips
# chardet scores English alike in these and in Windows-1252, which is far more common.
_WEIGHTS = {"cp850": 0.75, "mac-roman": 0.75}
_LEAST_SCORE, _LEAST_LEAD = 0.1, 1.2
_LEAD_OF_WORDS = 1.5
_SAMPLE_BYTES, _SCORED_BYTES = 200_000, 16_384  # as many as chardet checks, and scores
_LIKELIEST = 3  # readings, which a person compares first
_FEWEST_WORDS, _MOST_WORDS, _WORD_CHARACTERS = 6, 16, 24  # of each, shown
_SHIFT = b"\x1b$"  # by which ISO-2022-JP, all of whose bytes are ASCII, begins Japanese
_HIGH_BYTES = bytes(range(128, 256))
DECODING_ERRORS = (UnicodeError, RuntimeError)  # the second from some escapes of ISO-2022-JP
# chardet goes by the English around them, and so takes a few such signs for Windows-1252's.
_ODD_IN_THE_WEST = regex.compile(
    r"""[\p{Ll}\d][À-ÖØ-ÞŠŽ]  # patientÕs, from a Mac
    | \d[à-öø-ÿšž]  # 38øC, from DOS
    | (?<!\p{L})(?![àèéåÀÈÉÅ])[À-ÖØ-öø-ÿŠŽšž](?!\p{L})  # Ð for a dash
    | \p{L}[¡-¬¯±-³¶¸¹¼-¿ˆ˜†‡‰]\p{L}  # g³owy, from Polish
    | [À-ÖØ-öø-ÿ]{3}  # áîëü, from Russian
    | [áéíóú][àèìòù]  # Nováèek, from Czech
    | [ðýþÐÝÞ]  # aðrý, from Turkish""",
    regex.VERBOSE,
)
_ACCENTED = regex.compile(r"[\p{L}--\p{ASCII}]", regex.V1)
_COMMON_IN_THE_WEST = set("àáâçèéêëíïñóôöúüäßµºªÄÉÖÜ")
_COMMON_SIGNS = set("°±×½¼¾²³–—‘’“”…•€£§®™«»\xa0")
_GREEK_IN_ENGLISH = regex.compile(r"(?<!\p{L})(μ(?=[glLm])|[αβγ](?=-))")  # μg, β-blocker
_LONE_SIGN = re.compile(rb"\W?[\x80-\xff]\W?")
_ENOUGH_WORDS = 4  # with accented letters, to go by whatever those are
_CONTROL = re.compile("[\x00\x80-\x9f]")


@dataclass(frozen=True)
class EncodingChoice:
    """What the person said about the files of one load."""

    given: str | None = None  # of every file that is not Unicode
    answers: Mapping[str, str] = field(default_factory=dict)  # by the group of the question
    # By where the file is. A table is read many times over, and examined once.
    found: dict[object, str] = field(default_factory=dict, compare=False)

    def given_for(self, where: str) -> str | None:
        return self.answers.get(FILE + where, self.given)

    @property
    def of_names(self) -> "EncodingChoice":
        """Windows writes a zip's names in another code page than its files, except in Asia."""
        alike = self.given if self.given in DOS_PAGES else None
        return EncodingChoice(self.answers.get(NAMES, alike))


def for_contents_only(given: str | None) -> EncodingChoice:
    """Where no file's name is stored, none is asked about: they are read as zip's standard says."""
    return EncodingChoice(checked_encoding(given) if given else None, {NAMES: "cp437"})


def checked_encoding(name: str) -> str:
    """Python's name for an encoding that a person has typed."""
    try:
        known = codecs.lookup(name).name
        if "a.b\\".encode(known).decode(known) and not re.search("escape|idna|punycode", known):
            return known.removesuffix("-sig")
    except (LookupError, ValueError):
        pass
    raise UserError(f"“{name}” is no encoding. Name one such as windows-1250 or shift_jis.")


def encoding_name(encoding: str) -> str:
    return re.sub(r"^CP(?=125)", "Windows-", encoding.upper()).replace("ISO8859", "ISO-8859")


def sample_of(chunks: Iterable[bytes]) -> bytes:
    """The lines that tell encodings apart. A long file's first accent may be near its end."""
    sample = unfinished = b""
    for number, chunk in enumerate(chunks):
        if number == 0 and (b"\0" in chunk or chunk.startswith((b"\xff\xfe", b"\xfe\xff"))):
            return chunk[:_SAMPLE_BYTES]  # its lines may not end at a byte of their own
        # A chunk of a long file may end within a character, which then goes with the next.
        whole = (len(chunk) >= limits.MB and chunk.rstrip(_HIGH_BYTES)) or chunk
        chunk, unfinished = unfinished + whole, chunk[len(whole) :]
        if _tells(chunk):
            lines = chunk.splitlines(keepends=True) if len(chunk) > _SCORED_BYTES else [chunk]
            sample += b"".join(line for line in lines if _tells(line))
        if len(sample) > _SAMPLE_BYTES:
            return sample[:_SAMPLE_BYTES].rstrip(_HIGH_BYTES) or sample[:_SAMPLE_BYTES]
    # chardet would take a last, lone byte for the start of a character that was cut off.
    return sample + unfinished + b"\n" if sample or unfinished else b""


def _tells(content: bytes) -> bool:
    return not content.isascii() or _SHIFT in content


def choose_encoding(
    sample: bytes, where: str, choice: EncodingChoice, pages: Sequence[str] = CODE_PAGES
) -> str:
    """The encoding of a file with this sample. Decoding it strictly is left to the caller."""
    given = choice.given_for(where)
    scores = _scores(sample, (*_EVIDENT, *pages)) if sample else {"utf-8": 1.0}
    best = next(iter(scores), None)
    if best in _UNMARKED and sample.count(0) <= len(sample) / 4:
        # Russian in UTF-16 has few NULs, but a stray one makes any short text look like UTF-16.
        if reading_of(opening := sample[:40], best):
            return _answer(EncodingQuestion(where, best, scores, [opening]), choice)
        best = None
    if best in _EVIDENT:
        return best.removesuffix("-sig")
    if b"\0" in sample:
        return given or "utf-8"
    words = [word for word in dict.fromkeys(sample.split()) if not word.isascii()]
    pasted = [word for word in words if _is_utf8(word)]
    if 2 * len(pasted) >= len(words):
        return "utf-8"  # with a stray byte, which a code page would read, and garble the rest
    if best is None:
        return given or "utf-8"
    if not (given or pasted) and _is_sure(scores, words, pages):
        return best
    if given:
        return given
    shown = _with_neighbours(telling_words(pasted + words), sample)
    likeliest = next(iter(readings_of(shown, scores, pages)), best)
    return _answer(EncodingQuestion(where, likeliest, scores, shown), choice)


def _answer(question: EncodingQuestion, choice: EncodingChoice) -> str:
    if answer := choice.given_for(question.where) or choice.answers.get(question.group):
        return answer
    raise question


def likeliest_encoding(sample: bytes) -> str:
    """For a look at a file from which nothing is stored."""
    return next(iter(_scores(sample, (*_EVIDENT, *CODE_PAGES))), "utf-8") if sample else "utf-8"


def _scores(sample: bytes, encodings: Sequence[str]) -> dict[str, float]:
    """The encodings that can read the sample, the best first."""
    import chardet  # its models take 30 MB, which a process that reads only ASCII is spared

    try:
        ranking = chardet.detect_all(
            sample,
            ignore_threshold=True,
            include_encodings=encodings,
            compat_names=False,
            no_match_encoding=None,
        )
    except DECODING_ERRORS:
        return {}
    scores = {
        name: found["confidence"] * _WEIGHTS.get(name, 1)
        for found in ranking
        if (name := found["encoding"]) and (name in _EVIDENT or reading_of(sample, name))
    }
    return dict(sorted(scores.items(), key=lambda item: -item[1]))


def reading_of(sample: bytes, encoding: str) -> str | None:
    """None if the encoding lacks some of the bytes, or has only control characters for them."""
    try:
        text = codecs.getincrementaldecoder(encoding)().decode(sample)
    except DECODING_ERRORS:
        return None
    return None if _CONTROL.search(text) else text


def _is_sure(scores: Mapping[str, float], words: Sequence[bytes], pages: Sequence[str]) -> bool:
    """Whether the best encoding is well ahead of all that would read the words otherwise."""
    best, accented = next(iter(scores)), b" ".join([b"", *words, b""])
    alike = {x for x in scores if reading_of(accented, x) == reading_of(accented, best)}

    def split(scores: Mapping[str, float]) -> tuple[float, float]:
        own = max((score for x, score in scores.items() if x in alike), default=0)
        return own, max((score for x, score in scores.items() if x not in alike), default=0)

    own, rival = split(scores)
    if rival and best == "cp1252" and _is_odd_in_the_west(words):
        return False
    if own < _LEAST_SCORE or own < _LEAST_LEAD * rival:
        return False
    # The English around a Russian name outweighs it, so the words are also judged alone.
    alone = b" ".join([b"", *(word for word in words if len(word) > 1), b""])
    own, rival = split(_scores(alone, pages)) if alone.strip() else (0, 0)
    return rival <= _LEAD_OF_WORDS * own


def _is_odd_in_the_west(words: Sequence[bytes]) -> bool:
    """Whether Windows-1252 reads an unlikely word, or a rare letter in one of only a few."""
    read = [reading_of(word, "cp1252") or "" for word in words]
    letters = [found for word in read if (found := _ACCENTED.findall(word))]
    is_rare = len(letters) < _ENOUGH_WORDS and not all(map(_COMMON_IN_THE_WEST.issuperset, letters))
    return is_rare or any(map(_ODD_IN_THE_WEST.search, read))


def _is_utf8(word: bytes) -> bool:
    """Whether UTF-8 reads more accents in it than it leaves bytes unread."""
    text = word.decode(errors="ignore")
    return sum(not character.isascii() for character in text) > len(word) - len(text.encode())


def telling_words(words: Iterable[bytes]) -> list[bytes]:
    """Few words that hold every byte beyond ASCII that these do."""
    kept: list[bytes] = []
    seen = set(range(128))
    for word in words:
        if not seen.issuperset(word) or (len(kept) < _FEWEST_WORDS and word not in kept):
            kept.append(word)
            seen.update(word)
    return kept


def _with_neighbours(words: Sequence[bytes], sample: bytes) -> list[bytes]:
    """A lone sign could be anything, so it is shown as in "Take ½ tablet"."""
    phrases = dict(zip(words, words, strict=True))
    lone = set(filter(_LONE_SIGN.fullmatch, words))
    for line in sample.splitlines() if lone else ():
        row = line.split()
        for at, word in enumerate(row):
            if word in lone:
                lone.remove(word)
                near = row[max(at - 1, 0) : at + 2]
                phrases[word] = b" ".join(x for x in near if x.isascii() or x == word)
    return list(phrases.values())


def _is_everyday_western(words: Sequence[str]) -> bool:
    """Whether a reading has only the accents and signs that are common in Western notes."""
    text = " ".join(words)
    signs = {x for x in _GREEK_IN_ENGLISH.sub("", text) if not x.isascii()}
    is_common = signs <= _COMMON_IN_THE_WEST | _COMMON_SIGNS
    return is_common and not text.isascii() and not _ODD_IN_THE_WEST.search(text)


def readings_of(
    words: Sequence[bytes], ranked: Iterable[str], pages: Sequence[str] = CODE_PAGES
) -> dict[str, list[str]]:
    """Some of the words in each way that they can be read, the likeliest first.

    A few words tell chardet little, so everyday Western readings go before its ranking. Of the
    encodings that read alike, the first in `pages` is named. The words that are kept are those on
    which the likeliest readings differ.
    """
    ranked = list(ranked)
    by_encoding = {
        encoding: tuple(reading_of(word, encoding) or "" for word in words)
        for encoding in dict.fromkeys([*pages, *ranked])
    }
    names: dict[tuple[str, ...], str] = {}
    for encoding, read in by_encoding.items():
        names.setdefault(read, encoding)
    ways = [*filter(_is_everyday_western, names), *(by_encoding[x] for x in ranked), *names]
    readings = {names[read]: read for read in ways if all(read)}
    likeliest = list(readings.values())[:_LIKELIEST]
    order = sorted(range(len(words)), key=lambda at: -len({read[at] for read in likeliest}))
    return {
        encoding: [_excerpt(read[at]) for at in sorted(order[:_MOST_WORDS])]
        for encoding, read in readings.items()
    }


def _excerpt(word: str) -> str:
    """A word may be a whole row of a table, or a paragraph of Japanese."""
    first = next((at for at, character in enumerate(word) if not character.isascii()), 0)
    return word[max(first - _WORD_CHARACTERS // 2, 0) :][:_WORD_CHARACTERS]


def decode_names(
    names: Sequence[bytes], where: str, choice: EncodingChoice, pages: Sequence[str]
) -> tuple[list[str], FormatError | None]:
    """Files' names, and the doubt about those that are not ASCII, if there is one."""
    doubt: FormatError
    try:
        encoding = choose_encoding(sample_of([b"\n".join(names)]), where, choice.of_names, pages)
        return [name.decode(encoding) for name in names], None
    except EncodingQuestion as question:
        encoding = question.group
        doubt = EncodingQuestion(where, NAMES, question.scores, question.words)
    except DECODING_ERRORS:
        cause = f"Its name is not {encoding_name(encoding)}, as the others are. Rename it."
        doubt, encoding = FormatError(where, cause), "utf-8"
    return [name.decode(encoding, errors="replace") for name in names], doubt
