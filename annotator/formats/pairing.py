"""Which .ann belongs to which text."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from annotator.formats.names import last_part, split_extension
from annotator.formats.records import FormatError
from annotator.formats.sources import Entry


def pair(
    texts: Sequence[Entry],
    anns: Sequence[Entry],
    has_text: Callable[[Entry], bool] = lambda _: False,
) -> Iterator[tuple[Entry | None, Entry | None] | FormatError]:
    """Each text with its .ann, if any; then each .ann that has no text.

    An .ann pairs with the text beside it; failing that, with the text of the same relative path;
    failing that, with the text of the same name, as in text/1.txt and original/1.ann, unless
    `has_text` says that its own path has a text elsewhere.
    """
    partner: dict[int, Entry] = {}
    unpaired_texts, unpaired_anns = list(range(len(texts))), list(anns)
    for key in (_place, _path, _name):
        if not unpaired_anns:
            break
        texts_by_key: dict[str, list[int]] = defaultdict(list)
        anns_by_key: dict[str, list[Entry]] = defaultdict(list)
        for index in unpaired_texts:
            texts_by_key[key(texts[index])].append(index)
        seeking, unpaired_anns = unpaired_anns, []
        for ann in seeking:
            settled = key is _name and has_text(ann)
            (unpaired_anns if settled else anns_by_key[key(ann)]).append(ann)
        for shared, rivals in anns_by_key.items():
            indices = texts_by_key.get(shared, [])
            if not indices:
                unpaired_anns += rivals
            elif len(indices) == len(rivals) == 1 or (
                key is _place and len(indices) == len(rivals)
            ):
                partner.update(zip(indices, rivals, strict=True))
            else:
                involved = ", ".join(e.where for e in [*(texts[i] for i in indices), *rivals][:6])
                for ann in rivals:
                    yield FormatError(
                        ann.where,
                        f"It is not clear which .ann belongs to which text among {involved}. "
                        "Load one folder of texts with one folder of .ann files.",
                    )
        unpaired_texts = [index for index in unpaired_texts if index not in partner]
    for index, text in enumerate(texts):
        yield text, partner.get(index)
    for ann in unpaired_anns:
        yield None, ann


def _place(entry: Entry) -> str:
    return split_extension(entry.where)[0]


def _path(entry: Entry) -> str:
    return split_extension(entry.path)[0]


def _name(entry: Entry) -> str:
    return last_part(_path(entry))
