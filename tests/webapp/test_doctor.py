import pytest
from django.db import connection

from annotator.errors import UserError
from annotator.learning.models import ModelVersion
from benchmarks.servers import free_port
from tests.support.servers import ON_SERVERS
from webapp import environment


@pytest.mark.skipif(ON_SERVERS, reason="there, a missing worker is a fault")
def test_a_new_installation_is_sound(suture):
    lines = [line.split()[:2] for line in suture.run("doctor").stdout.splitlines()]
    checks = ["database", "broker", "workers", "gpu", "disk", "encoder"]
    assert list(dict.fromkeys(name for _, name in lines)) == checks
    assert ["ok", "encoder"] in lines


def test_each_fault_is_named(suture):
    suture.environment |= {
        "REDIS_URL": f"redis://127.0.0.1:{free_port()}",
        "DATABASE_URL": f"postgresql://127.0.0.1:{free_port()}/x",
    }
    said = suture.run("doctor", "--only", "database", "broker", "workers", expect=1)
    assert "database, broker, workers" in said.stderr
    assert "REDIS_URL" in said.stdout


def test_a_missing_model_is_found(bench, capsys):
    empty = {"settings": {}, "report": {}, "snapshot": {}, "folder_name": "gone"}
    ModelVersion.objects.create(project=bench.project, number=1, is_current=True, **empty)
    with pytest.raises(UserError, match="disk"):
        bench.run("doctor", "--only", "disk")
    assert "gone is missing" in capsys.readouterr().out


def test_without_a_database_the_server_is_alive_and_not_ready(
    client, transactional_db, monkeypatch
):
    assert client.get("/ready").status_code == 200
    connection.close()
    with monkeypatch.context() as patch:
        patch.setitem(connection.settings_dict, "NAME", "no/such/database")
        assert [client.get(x).status_code for x in ("/health", "/ready")] == [200, 503]


def test_the_sites_address_is_spelled_as_a_browser_spells_it(monkeypatch):
    monkeypatch.setenv("SUTURE_URL", " HTTPS://Suture.Example:443/")
    assert environment.site() == ("https://suture.example", "suture.example")
    monkeypatch.setenv("SUTURE_URL", "https://example.org/suture")
    with pytest.raises(UserError, match="no path"):
        environment.site()
