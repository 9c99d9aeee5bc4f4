from annotator.annotations.models import Attribute, FieldLink, Mention, Relation
from annotator.demo.services import prepare_demo


def test_the_demo_is_made_once_and_its_first_model_asked_for(api):
    project = prepare_demo()
    assert prepare_demo() == project
    [shown] = api.get("/api/v1/projects/").json()
    assert shown["documents"] == {"accepted": 100, "open": 50, "skipped": 0}
    assert [label["name"] for label in shown["labels"]] == ["Drug", "ADR", "Disease", "Symptom"]
    assert sum(len(mention.fragments) > 1 for mention in Mention.objects.all()) > 100
    assert Relation.objects.count() > 200
    assert FieldLink.objects.exists()
    assert Attribute.objects.filter(type__name="Assertion", value="negated").exists()
    assert [x["name"] for x in shown["relations"]] == ["Caused by", "Treated with"]
    assert list(project.jobs.values_list("kind", "state")) == [("train", "queued")]
    [binding] = shown["labels"][1]["bindings"]
    candidates = f"/api/v1/projects/{project.pk}/bindings/{binding['id']}/candidates/"
    assert api.get(candidates, {"phrase": "pain in my hips"}).json()[0]["term"] == "Hip pain"
