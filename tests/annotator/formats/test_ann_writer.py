import json

from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.formats import json_lines
from annotator.formats.brat.ann_writer import write_ann
from annotator.formats.brat.lines import as_text
from annotator.formats.records import FileMention, Outgoing
from annotator.formats.renaming import Renaming
from tests.annotator.formats.in_memory import documents
from tests.annotator.formats.strategies import brat_documents, texts

TEXT = "Stopped Zorvatin: rash, itch, hives"
ANN = [
    "T1\tStop 0 7\tStopped",
    "T7\tDrug 8 16\tZorvatin ",
    "T3\tADR 18 22\trash",
    "T4\tADR 24 28\titch",
    "T5\tADR 30 35\thives",
    "E1\tStop:T1 Theme:T7 Cause:T3",
    "A1\tNegated E1",
    "R1\tCauses Arg1:T7 Arg2:T3\t",
    "#1\tAnnotatorNotes R1\tsure?",
    "N1\tReference T3 SCT:1\tRash",
    "*\tEquiv T3 T4 T5",
]


def lines_for(ann, text, mentions, event_labels=None, details=None):
    return write_ann(ann, text, mentions, details, event_labels=event_labels).lines


def read(text, ann):
    return documents({"a.txt": text, "a.ann": ann})[0]


def edited(changes, events=None):
    """The lines that went and came. A change of None removes the mention."""
    loaded = read(TEXT, "\n".join(ANN)).annotations
    mentions = {m.id: m for m in loaded.mentions}
    mentions |= {id_: new and FileMention(id_, *new) for id_, new in changes.items()}
    lines = as_text(lines_for(loaded.ann, TEXT, list(filter(None, mentions.values())), events))
    after = lines.removesuffix("\n").split("\n")
    return [x.split("\t")[0] for x in ANN if x not in after], [x for x in after if x not in ANN]


def test_moving_a_mention_changes_its_line_alone():
    assert edited({"T3": ("ADR", ((18, 21),))}) == (["T3"], ["T3\tADR 18 21\tras"])


def test_removing_a_mention_takes_what_depends_on_it():
    assert edited({"T3": None}) == (
        ["T3", "E1", "R1", "#1", "N1", "*"],
        ["E1\tStop:T1 Theme:T7", "*\tEquiv T4 T5"],
    )
    assert edited({"T1": None}) == (["T1", "E1", "A1"], [])
    assert edited({"T4": None, "T5": None}) == (["T4", "T5", "*"], [])


def test_a_triggers_new_label_goes_to_its_event():
    assert edited({"T1": ("Start", ((0, 7),))}, {"Start"}) == (
        ["T1", "E1"],
        ["T1\tStart 0 7\tStopped", "E1\tStart:T1 Theme:T7 Cause:T3"],
    )


def test_a_new_mention_of_an_events_label_gets_an_event():
    assert edited({"T8": ("Stop", ((0, 4),))}, {"Stop"}) == (
        [],
        ["T8\tStop 0 4\tStop", "E2\tStop:T8"],
    )


def faults_in(document):
    return [x for x in document.remarks if "another value" not in x.message]


def written(loaded, mentions):
    said = loaded.annotations
    return as_text(lines_for(said.ann, loaded.text, mentions, details=said.details))


@settings(max_examples=200)
@given(brat_documents())
def test_details_alone_say_all_that_the_lines_do(document):
    loaded = read(*document).annotations
    labels = {x.id: x.label for x in loaded.mentions}
    anew = as_text(lines_for("", document[0], loaded.mentions, details=loaded.details))
    said, again = (
        {x[:4] for x in some if x.mention in labels and x.kind not in ("equivalence", "reference")}
        for some in (loaded.details, read(document[0], anew).annotations.details)
    )
    assert again == said


@settings(max_examples=300)
@given(brat_documents())
def test_a_valid_document_comes_back_byte_for_byte(document):
    text, ann = document
    loaded = read(text, ann)
    assert (loaded.text, faults_in(loaded)) == (text, [])
    assert written(loaded, loaded.annotations.mentions) == ann


@settings(max_examples=200)
@given(brat_documents(), st.randoms(use_true_random=False))
def test_removing_mentions_leaves_no_dangling_reference(document, rng):
    loaded = read(*document)
    kept = [m for m in loaded.annotations.mentions if rng.random() < 0.6]
    again = read(loaded.text, written(loaded, kept))
    assert (again.annotations.mentions, faults_in(again)) == (kept, [])


@settings(max_examples=200)
@given(texts, st.data())
def test_any_new_mention_is_written_as_brat_accepts_it(text, data):
    offsets = st.tuples(*[st.integers(0, len(text))] * 2).map(sorted).map(tuple)
    fragments = tuple(data.draw(st.lists(offsets, min_size=1, max_size=3)))
    again = read(text, as_text(lines_for("", text, [FileMention("T1", "A", fragments)])))

    def cover(pieces):
        return {at for start, end in pieces for at in range(start, end) if not text[at].isspace()}

    assert again.remarks == []
    assert cover(again.annotations.mentions[0].fragments) == cover(fragments)


@settings(max_examples=200)
@given(brat_documents())
def test_json_lines_load_again_without_loss(document):
    text, ann = document
    mentions = read(text, ann).annotations.mentions
    outgoing = Outgoing("ward/1", text, ann, mentions, {"k": "v"}, "skipped", "holdout")
    line = json_lines.dump(
        json_lines.whole_record_of(outgoing, write_ann(ann, text, mentions), Renaming())
    )
    [only] = line.decode().splitlines()
    assert json.loads(only)["text"] == text
    [again] = documents({"a.jsonl": line})
    assert outgoing == Outgoing(
        *(again.name, again.text, again.annotations.ann, again.annotations.mentions),
        *(again.metadata, again.status, again.split),
    )


def test_a_trigger_that_becomes_an_entity_inherits_what_its_bare_event_had():
    ann = "T1\tStop 0 7\tStopped\nE1\tStop:T1 \nA1\tNegated E1\n"
    lines = lines_for(ann, TEXT, [FileMention("T1", "Drug", ((0, 7),))], {"Stop"})
    assert as_text(lines) == "T1\tDrug 0 7\tStopped\nA1\tNegated T1\n"
