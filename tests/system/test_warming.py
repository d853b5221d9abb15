import os

import pytest

from accordant import starting
from tests.support.servers import wait_until


def test_a_new_server_compiles_the_solver_before_any_report(site):
    cache = site.folder / "compiled"
    site.env["NUMBA_CACHE_DIR"] = str(cache)
    site.serve()
    assert wait_until(lambda: list(cache.rglob("*.nbc")), seconds=300)


@pytest.mark.parametrize("writable", ["installation", "cache", "neither"])
def test_compiled_code_goes_to_the_home_only_if_it_has_no_other_place(settings, monkeypatch, writable):
    def access(path, mode):
        return mode == os.F_OK or writable == ("installation" if path == settings.PACKAGE_DIR else "cache")

    monkeypatch.setattr(os, "environ", {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"})
    monkeypatch.setattr(os, "access", access)
    starting._find_room_for_compiled_code()
    expected = str(settings.ACCORDANT_HOME / "compiled") if writable == "neither" else None
    assert os.environ.get("NUMBA_CACHE_DIR") == expected
