"""Checks that ask the package index, which is why only `make test-downloads` runs them."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
import venv

import pytest
from uv import find_uv_bin

from tests.support.first_study import check_spans
from tests.support.site import CHECKOUT

DOCUMENTED_PYTHON = re.search(r"uvx --python (\S+)", (CHECKOUT / "docs/installing.md").read_text("utf-8"))[1]
USUAL = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin", "aarch64-manylinux_2_28", "x86_64-manylinux_2_28"]
# Numba has no wheels for the newest Python on these, which is why the manual names an older one.
LAGGING = ["x86_64-apple-darwin", "aarch64-pc-windows-msvc"]
IMPORT_EVERY_MODULE = """
import importlib, pathlib, pkgutil, django.conf
for marker in django.conf.settings.PACKAGE_DIR.parent.glob("*/__init__.py"):
    if (name := marker.parent.name) != "tests":
        for module in pkgutil.walk_packages([str(marker.parent)], f"{name}."):
            importlib.import_module(module.name)
"""


@pytest.fixture(scope="module")
def uv():
    """Runs uv with the index that pip is set to use."""
    asking = [sys.executable, "-m", "pip", "config", "get", "global.index-url"]
    index = os.environ.get("PIP_INDEX_URL") or subprocess.run(asking, capture_output=True, text=True).stdout
    env = {"UV_HTTP_RETRIES": "6", "UV_HTTP_TIMEOUT": "180", "UV_PYTHON_DOWNLOADS": "manual"}
    env |= ({"UV_DEFAULT_INDEX": index.strip()} if index else {}) | dict(os.environ)

    def run(*arguments):
        done = subprocess.run(
            [find_uv_bin(), *arguments], cwd=CHECKOUT, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="module")
def newest_python(uv):
    offered = json.loads(uv("python", "list", "--only-downloads", "--output-format", "json"))
    released = [own["version_parts"] for own in offered if re.fullmatch(r"[\d.]+", own["version"])]
    return f"3.{max(parts['minor'] for parts in released)}"


def check_wheels(uv, python, platform):
    """An installer takes the newest version even if it has to compile it, so that one must have a wheel."""
    resolving = ["pip", "compile", "requirements.txt", "--no-header", "--no-annotate"]
    resolving += ["--python", sys.executable, "--python-version", python, "--python-platform", platform]
    assert uv(*resolving).split() == uv(*resolving, "--only-binary", ":all:").split()


@pytest.mark.parametrize("platform", USUAL + LAGGING)
def test_the_documented_command_needs_no_compiler(uv, platform):
    check_wheels(uv, DOCUMENTED_PYTHON, platform)


@pytest.mark.parametrize("platform", USUAL)
def test_the_newest_python_needs_no_compiler(uv, newest_python, platform):
    check_wheels(uv, newest_python, platform)


def test_the_lowest_declared_versions_take_a_spreadsheet_to_a_report(uv, site, tmp_path):
    prefix = tmp_path / "venv"
    uv("venv", "--python", sys.executable, prefix)
    lowest = ["--resolution", "lowest-direct", "--only-binary", ":all:"]
    extras = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"][
        "optional-dependencies"
    ]
    uv("pip", "install", "--python", prefix, *lowest, "--requirements", "requirements.txt", *extras["sso"])
    uv("pip", "install", "--python", prefix, "--no-deps", "--editable", ".")
    site.command[0] = str(prefix / "bin/python")
    site.env["NUMBA_CACHE_DIR"] = str(tmp_path / "compiled")  # Or it would replace the checkout's.
    site.evaluate(IMPORT_EVERY_MODULE)
    check_spans(site)
    site.serve()
    assert site.get("/").status_code == 200


def test_the_manuals_recipes_train_on_exported_gold(shared, tmp_path):
    venv.create(prefix := tmp_path / "venv", with_pip=True)
    python, needed = prefix / "bin/python", "benchmarks/recipe-requirements.txt"
    for command in (
        [python, "-m", "pip", "install", "--quiet", "--no-compile", "--requirement", needed],
        [sys.executable, "-m", "benchmarks.export_recipes", "--python", python],
    ):
        done = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    shutil.rmtree(prefix)  # pytest would keep its gigabytes.
