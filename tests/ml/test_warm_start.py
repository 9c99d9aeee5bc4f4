from dataclasses import replace

import pytest

import ml
from tests.support.corpus import POSTS


def found(model, example):
    return {suggestion.mention for suggestion in model.predict([example.text])[0]}


def relabelled(example, **names):
    mentions = [replace(m, label=names.get(m.label, m.label)) for m in example.mentions]
    return replace(example, mentions=mentions)


@pytest.fixture(scope="module")
def earlier(tiny_encoder, tmp_path_factory):
    folder, steps = tmp_path_factory.mktemp("earlier") / "model", []
    ml.train(POSTS[:36], ml.Settings(encoder=str(tiny_encoder)), steps.append).save(folder)
    return folder, len(steps)


def test_an_update_is_short_learns_what_is_new_and_keeps_the_rest(earlier):
    folder, whole = earlier
    text = "Now I have statrex all day."
    new = ml.Example(text, [ml.Mention("Drug", ((11, 18),))])
    assert found(ml.load(folder), new) != set(new.mentions)
    steps = []
    start = ml.Start(folder=folder, learned=36)
    model = ml.train([*POSTS[:36], *POSTS[36:42], *[new] * 6], None, steps.append, start=start)
    assert len(steps) < whole / 4
    assert all(found(model, example) == set(example.mentions) for example in (new, POSTS[0]))


def test_what_a_label_has_learned_survives_its_renaming_and_a_new_label(earlier):
    start = ml.Start(folder=earlier[0], renamed={"ADR": "Symptom"})
    one_step = [ml.Example("day", [ml.Mention("A", ((0, 3),))])]
    model = ml.train(one_step, ml.Settings(epochs=1), start=start)
    assert found(model, POSTS[0]) >= set(relabelled(POSTS[0], ADR="Symptom").mentions)


def test_a_new_label_is_learned(earlier):
    posts = [*POSTS[:36], *(relabelled(post, Drug="Statin") for post in POSTS[36:47])]
    model = ml.train(posts, start=ml.Start(folder=earlier[0], learned=36))
    assert found(model, POSTS[47]) == set(relabelled(POSTS[47], Drug="Statin").mentions)
    assert found(model, POSTS[0]) == set(POSTS[0].mentions)


def test_the_papers_network_takes_a_new_label_too(tmp_path):
    settings = ml.Settings(encoder="none", epochs=1)
    ml.train(POSTS[:2], settings).save(tmp_path / "model")
    start = ml.Start(folder=tmp_path / "model")
    model = ml.train([relabelled(POSTS[2], Drug="Statin")], settings, start=start)
    assert model.decoder.system.labels == ["ADR", "Drug", "Statin"]


def test_the_papers_network_keeps_the_bar_that_more_examples_had_earned(tmp_path):
    settings = ml.Settings(encoder="none", epochs=1)
    earlier = ml.train(POSTS[:2], settings)
    earlier.decoder.least_chance = 0.4
    earlier.save(tmp_path / "model")
    model = ml.train(POSTS[2:4], settings, start=ml.Start(folder=tmp_path / "model"))
    assert model.decoder.least_chance == 0.4


def test_surprise_falls_where_an_annotation_is_missing(earlier):
    drug, *others = POSTS[0].mentions
    [nats] = ml.load(earlier[0]).surprise([ml.Example(POSTS[0].text, others)])
    assert [offset for offset, cost in nats.items() if cost > 2] == [drug.fragments[0][0]]
