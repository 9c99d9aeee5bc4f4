"""`make fuzz`: a reader may refuse any file, but it must not crash, and what it reads must export.

An input's first byte chooses the reader. In a brat pair, a NUL separates the .txt from the .ann.
Names from `SAMPLES` after the number of seconds keep the run to those readers.
"""

import gzip
import sys
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["annotator"]):
    from annotator.formats import export_files, rich_text
    from annotator.formats.brat.ann_writer import write_ann
    from annotator.formats.brat.conf_reader import declared_short_names, declared_styles, scheme_in
    from annotator.formats.brat.conf_syntax import merged
    from annotator.formats.brat.lines import as_text, parse
    from annotator.formats.kinds import ReadOptions
    from annotator.formats.reader import Reader
    from annotator.formats.records import Configuration, Incoming, Outgoing
    from annotator.formats.scheme import Scheme
    from annotator.formats.sources import find_entries
    from tests.annotator.formats import hospital_samples as hospital
    from tests.annotator.formats.in_memory import findings
    from tests.support.files import zipped

CASES = Path(__file__).parents[1] / "transfer/cases"
SAMPLES = {
    "a.ann": [
        ann.with_suffix(".txt").read_bytes() + b"\0" + ann.read_bytes()
        for ann in sorted(CASES.glob("*/input/note.ann"))
    ],
    "a.csv": [path.read_bytes() for path in sorted(CASES.glob("*/input/*.csv"))],
    "a.zip": [path.read_bytes() for path in sorted(CASES.glob("*/input/*.zip"))],
    "a.jsonl": [
        b'{"id":1,"text":"\\ud83d\\ude00 a b","label":[[3,4,"A"]],"meta":{"k":[1]}}',
        b'{"text":"ab","entities":[{"id":1,"label":"A","start_offset":0,"end_offset":1}],'
        b'"relations":[{"from_id":1,"to_id":1,"type":"R"}]}',
        b'{"suture":1,"name":"a","text":"ab","status":"open","metadata":{},"ann":"A1\\tN T1",'
        b'"mentions":[{"id":"T1","label":"A","fragments":[[0,1]],"flag":"f"}],'
        b'"configuration":{"annotation.conf":"[entities]\\nA"}}',
    ],
    "a.json": [
        b'[{"id":1,"data":{"text":"ab"},"annotations":[{"result":[{"id":"x","value":'
        b'{"start":0,"end":1,"text":"a","labels":["A"]}},{"type":"relation","from_id":"x",'
        b'"to_id":"x","labels":["R"]}]}]}]'
    ],
    "a.docx": [
        b'<d><p><t>a</t><br/><sym font="Symbol" char="F0AD"/></p><tr><tc><p/></tc></tr></d>'
    ],
    "annotation.conf": [b"[entities]\n!A\n\tB\n[events]\nE\tR:A\n[attributes]\n<M>=A\nN\tArg:<M>"],
    "visual.conf": [b"[labels]\nA | a\n[drawing]\nA\tbgColor:#fff, x:y"],
    "suture-scheme.json": [
        b'{"labels":[{"name":"A b","spelling":"A_b","is_event":true,"roles":[{"name":"R","takes":'
        b'["A b"]}]}],"attributes":[{"name":"N","applies_to":["<ANY>"],"values":[{"name":""}]}]}'
    ],
    "kb_shortcuts.conf": [b"A\tADR\n# note\n"],
    "a.txt": [path.read_bytes() for path in sorted(CASES.glob("*-named-txt/input/*"))],
    "a.hl7": [hospital.RESULT.encode(), hospital.with_attachment(b"<p>a</p>", "HTML").encode()],
    "a.ndjson": [
        (CASES / "fhir-ndjson/input/DocumentReference.ndjson").read_bytes(),
        hospital.BUNDLE.encode(),
    ],
    "a.rtf": [hospital.RTF.encode()],
    "a.html": [hospital.HTML.encode()],
    "a.pdf": [hospital.pdf(hospital.line("10") + "/F1 7 Tf 4 Ts (9) Tj", "", picture=True)],
    "a.ods": [hospital.ods_rows([["id", "text"], ["1", "a rash"]]).encode()],
    "a.xls": [hospital.xls([["id", "text"], ["1", "a rash"]])],
    "a.tgz": [hospital.tar({"a/b.txt": "a", "a/é.ann": ""}).rstrip(b"\0") + bytes(1024)],
    "a.txt.gz": [gzip.compress(b"a rash")],
}
# In this process the fuzzer sees what the readers of RTF and HTML do, and any crash of theirs.
rich_text.isolated = lambda parse, content, where: parse(content, where)


def read(name, content, folder):
    if name == "a.ann":
        text, _, ann = content.partition(b"\0")
        return findings({"a.txt": text, "a.ann": ann})
    if name == "a.ods":
        return findings({name: hospital.ods(content)})
    if name in ("a.zip", "a.tgz", "a.txt.gz"):
        (folder / name).write_bytes(content)
        with ExitStack() as opened:
            return list(Reader(find_entries([folder / name], opened), ReadOptions()))
    return findings({name: zipped({"word/document.xml": content}) if name == "a.docx" else content})


def check(finding):
    outgoing, scheme = [], Scheme()
    if isinstance(finding, Configuration):
        files = {finding.file_name: merged("[entities]\nA\n", finding.text)}
        declared_styles(files), declared_short_names(files)
        scheme = replace(scheme_in(finding), conf_files=files)
    elif isinstance(finding, Incoming):
        text, loaded = finding.text, finding.annotations
        ann, mentions = (loaded.ann, loaded.mentions) if loaded else ("", [])
        outgoing = [Outgoing(finding.name, text, ann, mentions, finding.metadata, "open", "train")]
        assert "\0" not in text + ann + finding.name
        spelled = {line.id: line.type for line in parse(ann, "")}
        mentions = [mention._replace(label=spelled[mention.id]) for mention in mentions]
        assert as_text(write_ann(ann, text, mentions).lines) == ann
        for kept in (mentions, mentions[1:]):
            lines = parse(as_text(write_ann(ann, text, kept).lines), "")
            written = [(x.id, x.type, x.fragments) for x in lines if x.kind == "T"]
            assert written == [mention[:3] for mention in kept]
    files = [*export_files.brat_files(export_files.Corpus(outgoing, scheme))]
    contents = [file.content for file in files]
    contents += [
        export_files.json_lines_content(outgoing, scheme),
        next(export_files.table_files(export_files.Corpus(outgoing, scheme))).content,
    ]
    for content in contents:
        b"".join(content)


def main(seconds, only):
    with tempfile.TemporaryDirectory() as scratch:
        seeds, names = Path(scratch, "seeds"), only or list(SAMPLES)
        seeds.mkdir()
        for kind, name in enumerate(names):
            for number, sample in enumerate(SAMPLES[name]):
                (seeds / f"{kind}-{number}").write_bytes(bytes([kind]) + sample)

        def test_one(data):
            if data:
                for finding in read(names[data[0] % len(names)], data[1:], Path(scratch)):
                    check(finding)

        options = [f"-max_total_time={seconds}", "-timeout=20", "-artifact_prefix=.venv/"]
        atheris.Setup([sys.argv[0], str(seeds), *options], test_one)
        atheris.Fuzz()


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
