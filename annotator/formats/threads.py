"""JSON records whose texts stand in a list inside them, as a thread's posts do.

{"id": "t1", "title": "Tablets", "posts": [{"body": "My knee hurts"}, {"body": "Mine too"}]}

becomes a record for each post, such as

{"thread.id": "t1", "title": "Tablets", "body": "My knee hurts"}
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

from annotator.formats import limits
from annotator.formats.columns import is_known_column, plain
from annotator.formats.identifiers import is_identifier
from annotator.formats.json_lines import MARK
from annotator.formats.records import FormatError
from annotator.formats.spans import objects, separate

Record = tuple[str, dict[str, Any]]  # where it stands, and the object
Records = Callable[[], Iterator[Record | FormatError]]  # each call gives them anew
_SAMPLE = 50  # records
_DEEPEST = 3  # lists within lists
_TITLES = ("title", "subject", "topic", "thread", "forum")


def with_posts(records: Records, chosen: str | None) -> tuple[Records, str]:
    """Put their posts in the place of threads, if most of the running text is in such lists.

    `chosen` is the text's column, if it was given. Also returns the key of the posts, or "".
    """
    unnested = ""
    for _ in range(_DEEPEST):
        sample = [x[1] for x in islice(records(), _SAMPLE) if not isinstance(x, FormatError)]
        if any({MARK, "text", "annotation_id"} & set(x) or separate(x).spans for x in sample):
            break
        key = _wordiest(sample)
        lists = [x[key] for x in sample if isinstance(x.get(key), list)]
        body = _wordiest(post for posts in lists for post in objects(posts)) or "text"
        has_own_text = any(
            name != body and is_known_column(name) and isinstance(value, str) and _prose(value)
            for record in sample
            for name, value in record.items()
            if not is_identifier(name)
        )
        if not key or not lists or has_own_text or is_detail(key, sample, chosen):
            break
        records, unnested = partial(_posts, records, key, body), key
    return records, unnested


def is_detail(key: str, records: Sequence[dict[str, Any]], chosen: str | None) -> bool:
    """Whether the list under `key` only adds to a record's own text, as its drugs do."""
    posts = [post for x in records if isinstance(x.get(key), list) for post in objects(x[key])]
    if chosen:
        wanted = {plain(chosen), plain(chosen.partition(".")[0])}
        above, below = ({plain(name) for x in xs for name in x} for xs in (records, posts))
        return bool(wanted & above and not wanted & below)
    return not posts and any(
        _prose(value)
        for record in records
        for name, value in record.items()
        if not (isinstance(value, list) or is_identifier(name) or plain(name).endswith(_TITLES))
    )


def _wordiest(records: Iterable[dict[str, Any]]) -> str:
    weights: Counter[str] = Counter()
    for record in records:
        weights.update({key: _prose(value) for key, value in record.items()})
    return next((key for key, weight in weights.most_common(1) if weight), "")


def _prose(value: Any, depth: int = 2 * _DEEPEST) -> int:
    """Count the characters of running text in a value."""
    if isinstance(value, str):
        return len(value) if value.count(" ") > 1 else 0
    if not depth or not isinstance(value, list | dict):
        return 0
    return sum(_prose(x, depth - 1) for x in (value.values() if isinstance(value, dict) else value))


def _posts(records: Records, key: str, body: str) -> Iterator[Record | FormatError]:
    """`key` holds the posts, and `body` is a post's text. A thread that has one is a post too."""
    for found in records():
        if isinstance(found, FormatError) or not isinstance(posts := found[1].get(key), list):
            yield found
            continue
        where, thread = found[0], {name: x for name, x in found[1].items() if name != key}
        if thread.get(body) or not posts:
            yield where, thread
        shared = {name: value for name, value in thread.items() if name != body}
        if posts and len(str(shared)) > limits.NOTE_CHARACTERS:
            limit = f"the limit of {limits.NOTE_CHARACTERS:,} characters"
            yield FormatError(where, f'What it has beside its "{key}" is over {limit}.')
            continue
        for number, post in enumerate(posts, start=1):
            place, own = f"{where}, {key} {number}", {body: post} if isinstance(post, str) else post
            if isinstance(own, dict):
                yield place, {_heading(name, own): x for name, x in shared.items()} | own
            else:
                yield FormatError(place, 'It is not an object, such as {"text": "…"}.')


def _heading(name: str, post: dict[str, Any]) -> str:
    """A thread's id must not name its posts, and its author must stay known as an identifier."""
    if is_identifier(name):
        return f"{name} 2" if name in post else name
    return f"thread.{name}" if name in post or is_known_column(name) else name
