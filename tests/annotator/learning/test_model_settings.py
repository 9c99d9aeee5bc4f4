import pytest

from annotator.errors import UserError
from annotator.learning.models import models_folder
from annotator.learning.training.model_settings import settings_for
from tests.support.corpus import POSTS, brat_files


def put(bench, **body):
    return bench.api.put(f"{bench.url}/learning/settings/", body, format="json")


def test_a_run_comes_before_the_project_and_that_before_the_installation(bench, tiny_encoder):
    def chosen(**given):
        settings = settings_for(bench.project, **given)
        return settings.preset, settings.encoder

    assert bench.get("learning/")["settings"] == {"system": "", "preset": "", "encoder": ""}
    assert chosen() == (None, str(tiny_encoder))
    assert (
        put(bench, preset="paper", encoder=" https://huggingface.co/lab/notes-v1.2/ ").status_code
        == 200
    )
    assert chosen() == ("paper", "lab/notes-v1.2")
    assert chosen(preset="fast") == ("fast", "lab/notes-v1.2")
    assert "Preset: paper" in bench.run("model", "P", "--encoder", "").text
    assert chosen() == ("paper", str(tiny_encoder))


@pytest.mark.parametrize("encoder", ["a b", "../up", "a/b/c", "/" + "x" * 1000])
def test_what_cannot_be_an_encoder_is_refused(bench, encoder):
    response = put(bench, preset="", encoder=encoder)
    assert response.status_code == 400
    assert "Hugging Face name" in response.json()["detail"]


def test_a_folder_on_the_command_line_is_stored_by_its_full_path(bench, tiny_encoder, monkeypatch):
    monkeypatch.chdir(tiny_encoder.parent)
    bench.run("model", "P", "--encoder", tiny_encoder.name)
    assert bench.get("learning/")["settings"]["encoder"] == str(tiny_encoder)


def test_the_projects_choice_trains_and_a_wrong_one_leaves_its_model_in_use(bench, tmp_path):
    bench.load(brat_files(POSTS[:4]), "--accepted", "--split", "train")
    put(bench, preset="paper", encoder="none")
    bench.run("train", "P", "--epochs", 1)
    put(bench, preset="", encoder=str(tmp_path))
    with pytest.raises(UserError, match="holds no usable encoder"):
        bench.run("train", "P")
    current = bench.get("learning/")["current"]
    assert (current["preset"], current["encoder"], current["notice"]) == ("paper", "none", "")
    assert not list(models_folder().glob(".checkpoint*"))
