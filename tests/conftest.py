"""Tests run in several processes. Those that share a gateway or a program stay in one."""

from collections import Counter
from pathlib import Path

import pytest

TESTS = Path(__file__).parent


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    repeated = [name for name, count in Counter(item.nodeid for item in items).items() if count > 1]
    assert not repeated, f"Of the tests that share an id, xdist would run only one: {repeated}"
    for item in items:
        item.add_marker(pytest.mark.xdist_group(_group_of(item)))


def _group_of(item):
    module = item.path.relative_to(TESTS)
    folder = module.parent.as_posix()
    shares_its_folder = folder in ("browser", "integration/backends") or "shared_model" in item.fixturenames
    return folder if shares_its_folder else module.with_suffix("").as_posix()
