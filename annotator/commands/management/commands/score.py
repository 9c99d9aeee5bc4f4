"""`suture score`."""

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator.commands.base import SutureCommand
from annotator.commands.score_table import score_table
from annotator.formats.ids import read_ids
from annotator.formats.kinds import ReadOptions
from annotator.formats.text_encodings import for_contents_only
from annotator.transfer.scoring_files import compare


class Command(SutureCommand):
    help = "Score a folder or zip of brat files strictly against another."
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("gold", metavar="GOLD", type=Path)
        add("predicted", metavar="PREDICTED", type=Path)
        add("--json", action="store_true", help="print one JSON object")
        add("--labels", metavar="L", nargs="+", help="default: every label")
        add("--ids", metavar="FILE", type=Path, help="default: every document of GOLD")
        add("--texts", metavar="FOLDER", type=Path, help="where the .txt files are; default: GOLD")
        add("--encoding", metavar="NAME", help="of files that are not Unicode, such as cp1250")

    def handle(self, *_: Any, **options: Any) -> None:
        encodings = for_contents_only(options["encoding"])
        chosen = ReadOptions(
            ids=read_ids(options["ids"], encodings) if options["ids"] else None,
            labels=frozenset(options["labels"]) if options["labels"] else None,
        )
        found = compare(options["gold"], options["predicted"], options["texts"], chosen, encodings)
        if found.unpredicted:
            self.stderr.write(
                f"{found.unpredicted:,} of {found.documents:,} documents have no predicted .ann, "
                "so their mentions count as missed."
            )
        scores = found.scores.as_dict() | {row: x.as_dict() for row, x in found.details.items()}
        self.stdout.write(json.dumps(scores) if options["json"] else score_table(scores))
