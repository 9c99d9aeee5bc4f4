"""Attributes by cue words and links to the nearest target. Brackets mark the mentions."""

import re

import pytest

from ml import Mention
from ml.details.cues import meanings_of
from ml.details.layout import Layout
from ml.details.scheme import FIELD, DetailType, Scheme
from ml.details.suggesting import Suggester


def read(marked):
    """[words] is a finding, and {words} a drug."""
    text, mentions = "", []
    for part in re.split(r"(\[.*?\]|\{.*?\})", marked):
        label = {"[": "ADR", "{": "Drug"}.get(part[:1])
        words = part[1:-1] if label else part
        if label:
            mentions.append(Mention(label, ((len(text), len(text) + len(words)),)))
        text += words
    return text, mentions


@pytest.mark.parametrize(
    ("marked", "meant"),
    [
        ("Denies [chest pain] or [dyspnoea].", ["negated", "negated"]),
        ("No signs of [endocarditis].", ["negated"]),
        ("There was no improvement in the [pain].", [""]),
        ("No [fever], but a bad [cough].", ["negated", ""]),
        ("No [fever]. [Cough] since May.", ["negated", ""]),
        ("[No appetite] and [nausea].", ["", ""]),
        ("[Pneumonia] was ruled out.", ["negated"]),
        ("[Pneumonia] cannot be ruled out.", ["uncertain"]),
        ("The [rash] has not yet resolved.", [""]),
        ("I can't get out of bed with the [back pain].", [""]),
        ("I have never had such terrible [muscle pain].", [""]),
        ("I can't walk without [pain].", [""]),
        ("No energy, [muscle pain], [memory loss].", ["", ""]),
        ("Denies [fever], c/o [cough].", ["negated", ""]),
        ("No [effusion] and mild [cardiomegaly].", ["negated", ""]),
        ("She has [fever] and [cough], cultures were negative.", ["", ""]),
        ("Brought in by his wife with [chest pain].", [""]),
        ("She lives with her husband and has [COPD].", [""]),
        ("[Muscle pain] started 2 years ago.", [""]),
        ("Mother: [breast cancer].", ["someone_elses"]),
        ("Possible [sepsis].", ["uncertain"]),
        ("Return if [fever] develops.", ["hypothetical"]),
        ("A history of [asthma].", ["historical"]),
        ("Her mother had [breast cancer].", ["someone_elses"]),
    ],
)
def test_a_cue_governs_its_scope(marked, meant):
    text, mentions = read(marked)
    layout = Layout.of(text)
    found = meanings_of(layout, layout.place(mentions))
    assert [", ".join(found.get(x, ())) for x in mentions] == meant


def suggested(marked, *types):
    text, mentions = read(marked)
    found = Suggester(Layout.of(text), mentions, Scheme(types)).suggest(None, None)
    details = (x.detail for x in found)
    return [(x.mention.quote(text), x.target.quote(text) if x.target else x.value) for x in details]


def test_only_values_that_have_a_meaning_are_suggested_and_only_for_their_labels():
    values = {"here": "", "absent": "negated"}
    tied = DetailType(kind="attribute", name="A", sources=["ADR"], meanings=values, default="here")
    untied = DetailType(kind="attribute", name="B", sources=["ADR"], meanings={"negated": ""})
    marked = "No {aspirin} or [rash]. Possible [gout]."
    assert suggested(marked, tied, untied) == [("rash", "absent"), ("gout", "here")]


def cause(name="Cause", *fields):
    targets = ["Drug", *(FIELD + x for x in fields)]
    return DetailType(
        kind="relation", name=name, sources=["ADR"], targets=targets, links_nearest=True
    )


def test_a_link_goes_to_the_only_target_or_the_nearest_in_its_sentence():
    assert suggested("{Zocor}.\nSlept well.\nThen [rash].", cause()) == [("rash", "Zocor")]
    marked = "{Zocor} gave me, after a good many weeks, a [rash]. {Lipitor} gave [gout]."
    assert suggested(marked, cause()) == [("rash", "Zocor"), ("gout", "Lipitor")]


def test_a_field_is_the_target_where_no_mention_is():
    assert suggested("A [rash].", cause("Cause", "Suspect")) == [("rash", "Suspect")]
    assert suggested("A [rash] on {Zocor}.", cause("Cause", "Suspect")) == [("rash", "Zocor")]


def test_two_mentions_are_not_linked_both_ways():
    before = DetailType(
        kind="relation", name="B", sources=["ADR"], targets=["ADR"], links_nearest=True
    )
    assert suggested("[Rash], then [gout].", before) == [("Rash", "gout")]


def test_nothing_is_guessed_between_two_types():
    assert suggested("A [rash] on {Zocor}.", cause(), cause("Treated with")) == []
