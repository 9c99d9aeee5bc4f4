"""`suture predict`. It needs no data folder, so it is none of Django's commands."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Generator, Sequence
from contextlib import ExitStack
from pathlib import Path

import ml
from annotator.errors import UserError
from annotator.formats.columns import ColumnChoice
from annotator.formats.export_files import FORMAT_NAMES, FORMATS, Corpus
from annotator.formats.export_writing import check_target, format_for, write_export
from annotator.formats.kinds import ReadOptions
from annotator.formats.reader import Reader
from annotator.formats.records import File, FormatError, Incoming
from annotator.formats.sources import Entry, find_entries
from annotator.formats.text_encodings import EncodingChoice, checked_encoding
from annotator.pipeline.predicting import Prediction, scheme_of
from annotator.progress import progress_bar
from annotator.tuning import limit_compiled_shapes, tune_process
from annotator.wording import count, harmless


def _options(arguments: Sequence[str]) -> Namespace:
    parser = ArgumentParser(
        prog="suture predict",
        description="Write a model's suggestions for files, with no project and no database.",
    )
    add = parser.add_argument
    add("model", metavar="MODEL", type=Path, help="an exported model file")
    add("paths", metavar="PATH", nargs="+", type=Path, help="whatever `suture load` reads")
    add("--out", metavar="FILE", type=Path, required=True, help="a file, a .zip or a folder")
    add("--format", choices=FORMAT_NAMES, help="default: FILE's extension, or brat")
    add("--text-column", metavar="NAME", help="a table's column of texts")
    add("--name-column", metavar="NAME", help="a table's column of names; '' numbers the rows")
    add("--keep-columns", metavar="NAME", nargs="+", help="though they may identify a person")
    add("--encoding", metavar="NAME", help="of files that are not Unicode, such as cp1250")
    add("--traceback", action="store_true", help="show where an error arose")
    return parser.parse_args(arguments)


def _tell(outcome: str, where: str, message: str) -> None:
    print(harmless(f"{outcome}: {where}: {message}"), file=sys.stderr)


def main(arguments: Sequence[str]) -> None:
    given = _options(arguments)
    tune_process()
    limit_compiled_shapes()
    out, format_ = given.out, given.format or format_for(given.out)
    if missing := [x for x in (given.model, *given.paths) if not x.exists()]:
        raise UserError(f"{missing[0]}: There is no such file or folder.")
    if any(out.resolve().is_relative_to(x.resolve()) for x in (given.model, *given.paths)):
        raise UserError(f"{out} is among what is read. Write to another place.")
    check_target(out, format_)
    encodings = EncodingChoice(checked_encoding(given.encoding) if given.encoding else None)
    options = ReadOptions(
        text_only=True, columns=ColumnChoice(given.text_column, given.name_column)
    )
    with ExitStack() as opened:
        show = opened.enter_context(progress_bar())
        entries = list(find_entries(given.paths, opened, encodings=encodings))
        show(0, 0, "Loading the model")
        try:
            model = ml.load(given.model)
        except ml.ModelError as error:
            raise UserError(str(error)) from error
        prediction = Prediction(model, _tell, given.keep_columns or ())
        total, keys = _survey(entries, options, prediction)
        counts = prediction.counts
        prediction.on_progress = lambda: show(counts["documents"], total, "Predicting")
        documents = prediction.documents(Reader(entries, options))
        if not total:
            list(documents)  # which says why
            raise UserError("No document could be read, so nothing was written.")
        corpus = Corpus(documents, scheme_of(model, given.model.name), lambda: keys, True)

        def files() -> Generator[File, None, None]:
            yield from FORMATS[format_].files(corpus)

        write_export(out, format_, files, f"predictions, as {format_}")
    found = f"{count(counts['mentions'], 'mention')} in {count(counts['documents'], 'document')}"
    passed = f"; passed over: {counts['refused']:,}" if counts["refused"] else ""
    print("\n".join([f"Wrote {found} to {out}{passed}.", *corpus.remarks]))
    if counts["refused"]:
        raise SystemExit(1)


def _survey(
    entries: list[Entry | FormatError], options: ReadOptions, prediction: Prediction
) -> tuple[int, list[str]]:
    """How many documents there are, and their columns of metadata, which a table's header needs."""
    total, keys, left_out = 0, dict[str, None](), dict[str, None]()
    for document in (x for x in Reader(entries, options) if isinstance(x, Incoming)):
        total, kept = total + 1, prediction.metadata_of(document)
        keys.update(dict.fromkeys(kept))
        left_out.update(dict.fromkeys(x for x in document.metadata if x not in kept))
    if left_out:
        cause = "They may identify a person. --keep-columns keeps them."
        _tell("skipped", f"The columns {', '.join(left_out)}", cause)
    return total, list(keys)
