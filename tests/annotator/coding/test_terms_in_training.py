from annotator.learning.training.unlabelled import terms_by_label, unread_sample


def test_training_gets_the_bound_terms_as_unread_documents_spell_them(bench, bind):
    bench.load({"a.txt": "Muscle pain, then rashes and a cold."}, "--split", "train")
    bench.load({"b.txt": "A headache."}, "--split", "holdout")
    bind(branch="1")
    assert terms_by_label(bench.project, unread_sample(bench.project)) == {
        "ADR": ["Muscle pain", "rashes"]
    }
    bind(branch="1", finds_mentions=False)
    assert terms_by_label(bench.project, unread_sample(bench.project)) == {}
