import os
import shutil
import subprocess
import sys

from django.core.management import call_command

from benchmarks.servers import free_port
from tests.support.corpus import POSTS, brat_files
from tests.support.files import write
from tests.support.servers import once


def test_a_first_command_makes_a_private_data_folder(suture, tmp_path):
    shutil.rmtree(suture.home, ignore_errors=True)
    suture.environment["PYTHONIOENCODING"] = "ascii"
    suture.run("load", "P", write(tmp_path / "in", {"a.txt": "rash", "é.png": ""}))
    key = (suture.home / "secret-key").read_text()
    suture.run("export", "P", "out", "--all")
    assert (tmp_path / "out/a.txt").read_text() == "rash"
    assert (suture.home / "secret-key").read_text() == key
    assert len(key) >= 50
    assert [p.stat().st_mode & 0o077 for p in (suture.home, suture.home / "secret-key")] == [0, 0]


@once
def test_failures_go_to_standard_error(suture, tmp_path):
    assert "no such file" in suture.run("load", "P", "nowhere", expect=1).stderr
    assert "no project named “P”" in suture.run("export", "P", "out", expect=1).stderr
    bad = write(tmp_path / "in", {"a.txt": "rash", "a.ann": "T1\n"})
    assert "in/a.ann, line 1" in suture.run("load", "P", bad, expect=1).stderr
    suture.environment["REDIS_URL"] = f"redis://127.0.0.1:{free_port()}"
    assert "REDIS_URL" in suture.run("serve", "--port=0", expect=1).stderr
    suture.environment["DATABASE_URL"] = f"postgresql://127.0.0.1:{free_port()}/x"
    assert "database can't be opened" in suture.run("train", "P", expect=1).stderr


@once
def test_a_machine_without_a_hub_still_gets_a_model_and_a_notice(suture, tmp_path):
    suture.environment |= {"SUTURE_ENCODER": "", "HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": tmp_path}
    suture.run("load", "P", write(tmp_path / "in", brat_files(POSTS)), "--accepted")
    said = suture.run("train", "P", "--epochs", "1")
    assert "could not be downloaded" in said.stderr
    assert "(paper, 1 epoch, " in said.stdout
    assert "Promoted" in said.stdout


@once
def test_the_web_process_never_imports_torch(suture):
    program = "import sys, webapp.wsgi, webapp.urls; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], env=suture.environment).returncode == 0


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")


@once
def test_output_that_nobody_reads_is_no_error_to_report(suture, tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    command = [suture.command, "load", "P", write(tmp_path / "in", {"a.txt": "rash"})]
    ended = subprocess.run(command, env=suture.environment, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (ended.returncode, ended.stderr) == (141, b"")
