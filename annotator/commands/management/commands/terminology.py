"""`suture terminology`."""

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError
from getpass import getpass
from pathlib import Path
from typing import Any

from annotator.coding.bindings import bind_by_name
from annotator.commands.base import SutureCommand
from annotator.errors import ConflictError, UserError
from annotator.formats.terminologies.table_columns import ROLES
from annotator.jobs.foreground import run_here
from annotator.projects.services import find_project
from annotator.terminology import services
from annotator.terminology.load_job import KIND
from annotator.terminology.models import Terminology
from annotator.terminology.preview import Preview, preview_files
from annotator.wording import count, harmless


class Command(SutureCommand):
    help = "Load, list, search, bind or remove terminologies."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")

        def action(name: str, purpose: str) -> Any:
            own = actions.add_parser(name, help=purpose, description=purpose)
            own.add_argument("name", metavar="NAME")
            return own.add_argument

        add = action("load", "load files as a terminology, or as its new release")
        add(
            "paths", metavar="PATH", nargs="+", help="a file, folder or zip, or a FHIR server's URL"
        )
        add(
            "--language",
            default="",
            help="such as en-AU or es, or ids of SNOMED CT's language reference sets with commas "
            "between; default: the edition's own",
        )
        add("--sources", metavar="SAB", nargs="+", default=[], help="of UMLS; default: all")
        add("--value-set", metavar="URL", default="", help="on a server; default: all of SNOMED CT")
        add("--release", default="", help="its name; default: what the files say")
        add("--encoding", metavar="NAME", help="of files that are not Unicode, such as cp1250")
        add("--smaller", action="store_true", help="even if the release in use is much larger")
        add(
            "--column",
            metavar="ROLE=HEADING",
            type=_column,
            action="append",
            default=[],
            help=f"which column of a table holds what: {', '.join(ROLES)}",
        )
        add("--preview", action="store_true", help="show what would be loaded, and load nothing")
        add("--replace", action="store_true", help="don't ask before replacing one of that name")
        add("--token-url", metavar="URL", default="", help="of a server that needs OAuth2")
        add("--client-id", metavar="ID", default="", help="its secret is read from standard input")
        add("--scope", default="", help="that the client asks for")
        add = action("search", "find concepts by words or by code")
        add("query", metavar="QUERY", nargs="+")
        add("--json", action="store_true", help="print a list of objects")
        add("--limit", metavar="N", type=int, default=20)
        add("--branch", metavar="CODE", default="", help="only this concept and those below it")
        add("--inactive", action="store_true", help="inactive concepts too")
        purpose = "code a label to a terminology, and suggest its terms"
        add = actions.add_parser("bind", help=purpose, description=purpose).add_argument
        add("project", metavar="PROJECT")
        add("label", metavar="LABEL", help="it is made if the project lacks it")
        add("name", metavar="NAME")
        add("--branch", metavar="CODE", default="", help="only this concept and those below it")
        add = action("remove", "remove a terminology")
        add("--force", action="store_true", help="even if labels are coded to it")
        actions.add_parser("list", help="list the terminologies")

    def handle(self, *_: Any, **options: Any) -> None:
        getattr(self, f"_{options['action']}")(options)

    def _load(self, options: dict[str, Any]) -> None:
        name, paths = services.checked_name(options["name"]), options["paths"]
        is_server = len(paths) == 1 and paths[0].startswith(("http://", "https://"))
        reading = {key: options[key] for key in ("language", "sources", "encoding")}
        reading["columns"] = dict(options["column"])
        if options["preview"]:
            if is_server:
                raise UserError("--preview is for files.")
            self._preview(preview_files([Path(path) for path in paths], reading))
            return
        if not options["replace"] and sys.stdin.isatty() and sys.stdout.isatty():
            _ask_before_replacing(name)
        if is_server:
            keys = ("value_set", "release", "language", "token_url", "client_id", "scope")
            chosen = {key: options[key] for key in keys}
            if options["token_url"] and options["client_id"]:
                chosen["client_secret"] = _client_secret()
            terminology = services.connect_server(name=name, url=paths[0], **chosen)
        else:
            parameters = reading | {key: options[key] for key in ("release", "smaller")}
            parameters |= {"name": name, "paths": [str(Path(path).absolute()) for path in paths]}
            job = run_here(project=None, kind=KIND, parameters=parameters)
            terminology = Terminology.objects.get(pk=job.result["terminology"])
        self.stdout.write(_described(terminology))
        for note in terminology.notes.splitlines():
            self.stderr.write(harmless(note), style_func=str)

    def _preview(self, preview: Preview) -> None:
        for line in _preview_lines(preview):
            self.stdout.write(harmless(line))
        if preview.fault:
            raise UserError(preview.fault)
        release = f", release {preview.release}" if preview.release else ""
        concepts = count(preview.concepts or 0, "active concept")
        self.stdout.write(harmless(f"It would load {concepts} ({preview.kind}{release})."))

    def _search(self, options: dict[str, Any]) -> None:
        if options["limit"] < 1:
            raise UserError("--limit is at least 1.")
        chosen = {key: options[key] for key in ("limit", "branch", "inactive")}
        source = services.find_terminology(options["name"]).source
        found = source.search(" ".join(options["query"]), **chosen)
        if options["json"]:
            self.stdout.write(json.dumps([vars(concept) for concept in found], indent=2))
            return
        for concept in found:
            notes = [concept.tag, concept.matched and f"as “{concept.matched}”"]
            said = "; ".join(filter(None, [*notes, "" if concept.active else "inactive"]))
            self.stdout.write(harmless(f"{concept.code}  {concept.term}{said and f'  ({said})'}"))
        if not found:
            self.stderr.write("No concept was found.")

    def _bind(self, options: dict[str, Any]) -> None:
        project, terminology = (
            find_project(options["project"]),
            services.find_terminology(options["name"]),
        )
        binding = bind_by_name(project, options["label"], terminology, options["branch"])
        said = f"{binding.label.name} is coded to {terminology.name}"
        if binding.branch:
            said += f", below {binding.branch}"
        finding = " Its terms are suggested." if binding.finds_mentions else ""
        self.stdout.write(harmless(f"{said}.{finding}"))

    def _remove(self, options: dict[str, Any]) -> None:
        terminology = services.find_terminology(options["name"])
        try:
            services.remove_terminology(terminology=terminology, force=options["force"])
        except ConflictError as error:
            raise UserError(f"{error} --force removes it.") from error
        self.stdout.write(f"Removed {terminology.name}.")

    def _list(self, _: dict[str, Any]) -> None:
        for terminology in Terminology.objects.all():
            self.stdout.write(_described(terminology))


def _column(typed: str) -> tuple[str, str]:
    role, sign, heading = typed.partition("=")
    if role not in ROLES or not sign:
        raise ArgumentTypeError(f"write ROLE=HEADING, with one of {', '.join(ROLES)}")
    return role, heading


def _ask_before_replacing(name: str) -> None:
    try:
        services.check_name_is_free(name)
    except ConflictError as error:
        try:
            answer = input(harmless(f"{error} Replace it, in every project? [y/N] "))
        except EOFError:
            answer = ""
        if answer.strip().casefold() not in ("y", "yes"):
            raise UserError("Nothing was loaded. Give another name to keep both.") from None


def _client_secret() -> str:
    """Never an argument, which other users of the machine could see."""
    return (getpass("Client secret: ") if sys.stdin.isatty() else sys.stdin.readline()).strip()


def _preview_lines(preview: Preview) -> list[str]:
    lines = [f"{role}: {', '.join(own)}" for role, own in preview.columns.items() if own]
    used = {heading for own in preview.columns.values() for heading in own}
    if unused := [heading for heading in preview.headings if heading not in used]:
        lines.append(f"not read: {', '.join(unused)}")
    for concept in preview.first:
        synonyms = f"  ({'; '.join(concept.synonyms)})" if concept.synonyms else ""
        lines.append(f"  {concept.code}  {concept.term}{synonyms}")
    return lines + preview.notes


def _described(terminology: Terminology) -> str:
    if terminology.url:
        held = f"on {terminology.url}. What is searched for leaves this machine"
    else:
        concepts = count(terminology.concepts or 0, "active concept")
        held = f"{concepts} and {count(terminology.terms or 0, 'term')}"
    return harmless(
        f"{terminology.name} ({terminology.kind}, release {terminology.release}): {held}."
    )
