"""Accordant installed outside its checkout. The libraries are borrowed, so nothing is downloaded."""

import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.first_study import check_labels
from tests.support.servers import missing
from tests.support.site import CHECKOUT


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, as it would be if committed now."""
    if not shutil.which("git"):
        missing("Git")
    folder = tmp_path_factory.mktemp("repository")
    run("git", "init", cwd=folder)
    run("git", "--work-tree", CHECKOUT, "add", "--all", cwd=folder)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    run("git", *identity, "commit", "--message", "Copy", cwd=folder)
    run("git", "reset", "--hard", cwd=folder)
    return folder


def as_wheel(repository, folder):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, cwd=repository)
    return next(folder.glob("*.whl"))


def as_git_url(repository, folder):
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("source", [as_wheel, as_git_url])
def test_an_installed_copy_serves_pages_and_takes_a_spreadsheet_to_a_report(
    site, repository, tmp_path, source
):
    prefix = tmp_path / "venv"
    venv.create(prefix, symlinks=True)
    libraries = Path(sysconfig.get_path("purelib", "venv", {"base": prefix}))
    (libraries / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    run(prefix / "bin/python", "-m", "pip", "install", *offline, source(repository, tmp_path), cwd=tmp_path)

    site.command = [str(prefix / "bin/accordant")]
    site.env["PYTHONPATH"] = ""
    site.serve()
    assert site.evaluate("from django.conf import settings\nresult = str(settings.ASSETS_DIR)") == str(
        (libraries / "accordant").resolve()
    )
    page = site.get("/")
    assert page.status_code == 200
    styles = re.search(r"/static/\w+/css/base.css", page.text)[0]
    assert site.get(styles).content == (repository / "static/css/base.css").read_bytes()
    site.wait_for("result = Worker.objects.count()")
    site.processes[0].stop()  # Its worker would now compile the solver.
    check_labels(site)
