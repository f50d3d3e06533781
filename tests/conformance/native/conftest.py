import pytest

from xeprove.commands.native import open_libraries
from xeprove.conformance.native import sweep
from xeprove.runner.settings import Settings
from xeprove.toolchain.opt import MlirOpt


@pytest.fixture(scope="session")
def libraries(compiler, require_tool):
    """The library of a release, by its major version."""
    require_tool("c++")
    return lambda major: open_libraries(MlirOpt(compiler(major)), None, (), Settings())


@pytest.fixture(scope="session")
def tool(libraries):
    return libraries(23).new.tool.path


@pytest.fixture
def spec(tmp_path):
    path = tmp_path / "spec.yaml"
    path.write_text("name: rows\nshape: 8\nlayout: {sg_layout: 2, sg_data: 2}\n")
    return path


@pytest.fixture
def wrapped(tool, script):
    """A compiler whose runs of the plugin are followed by this piece of shell."""

    def make(rest, before=""):
        run = f'{tool} "$@"'
        return script("mlir-opt", f'case "$*" in *plugin*) {before}{run} {rest};; *) exec {run};; esac')

    return make


@pytest.fixture
def short_sweeps(monkeypatch):
    """Leaves a sweep its random inputs alone."""
    whole = sweep.batches
    monkeypatch.setattr(sweep, "batches", lambda *arguments: list(whole(*arguments))[-1:])
