import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from ml import ModelError
from ml.terms.decisions import Coder
from ml.terms.embedder import Embedder, unit
from ml.terms.meaning import Projection

DECISIONS = {"sore legs": {"leg": 2, "ache": 1}, "no sleep": {"insomnia": 1}}


def best(scores):
    return sorted(scores, key=scores.get, reverse=True)


def test_a_phrase_gets_the_codes_of_those_that_are_spelled_like_it():
    like, unknown = Coder(DECISIONS, None).scores(["sore leg", "xyz"])
    assert best(like)[:2] == ["leg", "ache"]
    assert unknown == {}
    assert Coder({}, None).scores(["hives"]) == [{}]


def test_meaning_counts_where_spelling_says_nothing():
    def embed(phrases):
        return np.array([[1, 0] if "leg" in x else [0, 1] for x in phrases], np.float32)

    assert best(Coder(DECISIONS, embed).scores(["awake"])[0])[0] == "insomnia"


def test_a_first_decision_is_not_offered_for_whatever_is_a_little_like_it():
    def embed(phrases):
        return unit(np.array([[1, 1.2 * ("stomach" in x), 1.2 * ("hair" in x)] for x in phrases]))

    like, unlike = Coder({"stomach upset": {"belly": 1}}, embed).scores(
        ["upset stomach", "hair loss"]
    )
    assert (like["belly"] > 0.8, unlike) == (True, {})


def test_the_embedder_agrees_with_transformers_whatever_the_batch(tiny_encoder):
    phrases = ["leg pain", "", "bad muscle pain in the back", "back pain"]
    model, tokenizer = (
        AutoModel.from_pretrained(tiny_encoder),
        AutoTokenizer.from_pretrained(tiny_encoder),
    )
    with torch.no_grad():
        each = [
            model(**tokenizer([x], return_tensors="pt")).last_hidden_state.sum(1) for x in phrases
        ]
    own = Embedder(tiny_encoder)([*phrases, "back " * 99, "\ud800"])
    assert np.allclose(own[:4], unit(torch.cat(each).numpy()), atol=1e-4)


def test_a_folder_with_no_bert_is_refused_by_name(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "mpnet", "hidden_act": "gelu"}')
    with pytest.raises(ModelError, match="it is no BERT"):
        Embedder(tmp_path)


def test_the_projection_drops_what_synonyms_differ_in():
    rng = np.random.default_rng(0)
    concepts = np.repeat(np.arange(1500), 3)
    wording = np.zeros((4500, 16))
    wording[:, :4] = 5 * rng.standard_normal((4500, 4))
    vectors = unit((rng.standard_normal((1500, 16))[concepts] + wording).astype(np.float32))

    def nearest_is_a_synonym(some):
        likeness = some[:300] @ some[:300].T - 2 * np.eye(300)
        return np.mean(concepts[likeness.argmax(1)] == concepts[:300])

    assert nearest_is_a_synonym(vectors) < 0.3
    assert nearest_is_a_synonym(Projection.learned_from(vectors, concepts)(vectors)) > 0.8
