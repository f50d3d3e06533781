"""The committed reports and schema are what the code gives today."""

import pytest

from reports import regenerate
from xeprove.toolchain import opt


@pytest.fixture(autouse=True)
def at_the_root(monkeypatch):
    monkeypatch.chdir(regenerate.ROOT)


def test_the_worked_reports_and_the_schema_are_fresh():
    files = regenerate.without_compiler()
    assert regenerate.stale(files) == [], "run reports/regenerate.py"
    assert regenerate.stale({name: text + " " for name, text in files.items()}) == list(files)


def test_the_worked_miscompile_is_fresh(mlir_opt):
    if opt.MlirOpt(mlir_opt).version != "22.1.8":
        pytest.skip("the report names the compiler's version")
    assert regenerate.stale(regenerate.with_compiler()) == [], "run reports/regenerate.py"
