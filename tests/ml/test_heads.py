"""The heads for attributes and links, on a tiny encoder."""

from dataclasses import replace

import numpy as np
import pytest
import torch

import ml
from ml.details import training
from ml.details.comparison import compare
from ml.details.features import TARGETS, blocks
from ml.details.heads import columns_by_type
from ml.details.layout import Layout
from ml.details.network import WIDTH, members
from ml.details.scheme import Answer, DetailType, Scheme
from ml.details.suggesting import Suggester, served_by
from ml.details.training import train_heads
from ml.promotion import judge
from ml.selection import doubt_of
from ml.storage import DETAIL_WEIGHTS
from tests.support.corpus import joined
from tests.support.linked_corpus import REPORTS

TRAIN, NEW = REPORTS[:36], REPORTS[36:]


@pytest.fixture(scope="module")
def model(tiny_encoder):
    return ml.train(TRAIN, ml.Settings(encoder=str(tiny_encoder)))


def details_in(found):
    return {x.detail for x in found}


def with_heads(model, examples):
    return replace(model, heads=train_heads(examples, model._encode, 0, lambda _: None))


def test_suggestions_come_with_their_details_also_after_saving(model, tmp_path):
    model.save(tmp_path / "model")
    found = ml.load(tmp_path / "model").predict([x.text for x in NEW])
    for example, some in zip(NEW, found, strict=True):
        assert details_in(x for one in some for x in one.details) == {*example.details}
        assert all(x.detail.mention == one.mention for one in some for x in one.details)
    (tmp_path / "model" / DETAIL_WEIGHTS).write_bytes(b"cut short")
    with pytest.raises(ml.ModelError):
        ml.load(tmp_path / "model")


def test_the_heads_read_the_vectors_of_the_search(model):
    [opinion] = model.weigh([NEW[0].text])
    assert np.abs(opinion.vectors.astype(int) - model.vectors(NEW[0].text)).max() <= 2


def test_details_are_suggested_for_given_mentions_and_obey_todays_scheme(model):
    example = NEW[0]
    assert details_in(model.suggest_details([example])[0]) == {*example.details}
    link = DetailType(kind="relation", name="Due to", sources=["ADR"], targets=["Drug"])
    renamed = [(Answer("relation", "Caused_by"), Answer("relation", "Due to"))]

    def under(*types):
        suggester = Suggester(Layout.of(example.text), example.mentions, Scheme(types, {}, renamed))
        return details_in(suggester.suggest(model.heads, model.vectors(example.text)))

    assert under(link) == {replace(example.details[0], name="Due to")}
    assert under(replace(link, targets=["ADR"])) == set()


def test_a_type_in_which_the_heads_do_harm_is_withheld(model):
    scheme = Scheme(
        [DetailType(kind="relation", name="Caused_by", sources=["ADR"], targets=["Drug"])]
    )
    [(key, contest)] = compare(model, [replace(x, details=()) for x in NEW], scheme).items()
    assert contest.is_lost
    assert served_by(model.heads, scheme) == {key}
    assert served_by(replace(model.heads, withheld=[key]), scheme) == set()


def test_a_text_in_which_nobody_looked_for_a_type_teaches_nothing_about_it(model):
    def negations(unannotated):
        earlier = [replace(x, details=x.details[:1], unannotated=unannotated) for x in TRAIN[6:]]
        found = with_heads(model, [*earlier, *TRAIN[:6]]).suggest_details(NEW)
        return sum(x.detail.name == "Negated" for some in found for x in some)

    assert negations({("attribute", "Negated"), ("attribute", "Severity")}) == len(NEW)
    assert negations(()) < len(NEW) / 2


def test_a_field_can_be_learned_as_a_target(model):
    def to_the_field(example):
        return replace(example, details=[replace(example.details[0], value="Drug", target=None)])

    [found] = with_heads(model, list(map(to_the_field, TRAIN))).suggest_details(NEW[:1])
    assert details_in(found) == {*to_the_field(NEW[0]).details}


def test_texts_that_are_packed_into_one_step_cost_what_they_do_apart(model, monkeypatch):
    monkeypatch.setattr(training, "_DROPOUT", 0)
    heads, examples = model.heads, [NEW[0], joined(REPORTS[:8]), NEW[1]]
    weights = members({name: torch.tensor(x) for name, x in heads.weights.items()})[0]
    torch.manual_seed(0)
    apart = [
        x._replace(encoded=torch.randn(len(x.encoded), WIDTH))
        for example in examples
        for x in training._instances(heads, example, model._encode(example.text))
    ]
    assert len({x.links.shape[1] for x in apart}) > 1
    *each, together = (
        training._cost(weights, x.encoded, x, columns_by_type(heads.attributes)).item()
        for x in (*apart, training._packed(apart))
    )
    assert min(each) > 0.1
    assert together == pytest.approx(sum(each), rel=1e-4)


def test_a_long_note_has_a_bounded_number_of_pairs_and_keeps_its_one_far_target():
    note = joined(REPORTS * 5)
    [drug, *others] = note.mentions
    mentions = [drug, *(x for x in others if x.label == "ADR")]
    layout, may_link = Layout.of(note.text), np.array([[True, True], [False, False]])
    made = list(blocks(layout, layout.place(mentions), {}, {"ADR": 0, "Drug": 1}, may_link))
    assert sum(len(x.own) for x in made) == len(mentions)
    assert {x.inputs.targets.shape[1] for x in made} == {TARGETS}
    assert all(0 in made[0].inputs.targets[row] for row in made[0].own[1:])


def test_a_model_with_worse_details_is_not_promoted(model):
    texts = [x.text for x in NEW]
    whole, bare = model.predict(texts), replace(model, heads=None).predict(texts)
    assert judge(NEW, whole, bare)[0]
    assert not judge(NEW, bare, whole)[0]


def test_a_doubtful_detail_adds_to_a_texts_doubt():
    example, opinion = NEW[0], ml.Opinion([], {})
    assert doubt_of(example.text, opinion, {example.details[0]: 0.5}).total == 0.25
