import ast
import re
from pathlib import Path

import pytest

from tests.support.simulator import faults, oracle
from tests.support.simulator.__main__ import failure
from tests.support.simulator.service import Service


@pytest.fixture(scope="module")
def service():
    with Service() as each:
        yield each


@pytest.mark.parametrize("seed", range(1, 7))
def test_a_heat_wave_breaks_no_promise(service, seed):
    if story := failure(service, seed):
        pytest.fail(story, pytrace=False)


def test_a_broken_promise_is_told_with_its_seed_and_story(service, monkeypatch):
    monkeypatch.setattr("alerts.patrol.lists._open", lambda *_: None)
    first, set_up, *_ = failure(service, 3).splitlines()
    assert re.match("Seed 3, .* Promise 1 Owned: .* is on nobody's list", first)
    assert "Channels: " in set_up


@pytest.mark.parametrize("name", faults.FAULTS)
def test_an_old_fault_can_still_be_put_back(name):
    assert all(
        text != (faults.ROOT / file).read_text() for file, text in faults.patched(name).items()
    )


def test_the_oracle_shares_no_code_with_the_product():
    parts = ("oracle", "promises", "calls", "entries", "pages", "district")
    own = {f"tests.support.simulator.{each}" for each in parts}
    plain = {"re", "collections", "collections.abc", "dataclasses", "datetime", "html.parser"}
    for module in own:
        source = Path(oracle.__file__).with_stem(module.rpartition(".")[2]).read_text()
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert getattr(node, "module", node.names[0].name) in {*own, *plain, "typing"}
