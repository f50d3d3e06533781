import json
import os
import shutil
import signal
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from xeprove.cli import main
from xeprove.toolchain.release import MAIN

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A run in the background or under nohup ignores these, and so would every program that a test signals.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process."""

    def run(*arguments):
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
        return Run(int(code), *capsys.readouterr())

    return run


def program(name):
    """Finds a program. Without it the test is skipped, or fails under XEPROVE_REQUIRE_TOOLS."""
    path = shutil.which(name)
    if path is None:
        (pytest.fail if os.environ.get("XEPROVE_REQUIRE_TOOLS") else pytest.skip)(f"{name} is not installed")
    return path


@pytest.fixture(scope="session")
def require_tool():
    return program


@pytest.fixture(scope="session", autouse=True)
def plugin_cache(tmp_path_factory):
    """The plugin of --native is built once for all workers, and not in the user's own cache."""
    folder = tmp_path_factory.getbasetemp()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder))
        yield


@pytest.fixture
def script(tmp_path):
    """Writes a shell script that stands in for a compiler, and gives its path."""

    def write(name, body):
        path = tmp_path / name
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return str(path)

    return write


@pytest.fixture(scope="session")
def mlir_opt(require_tool):
    return require_tool("mlir-opt-22")


@pytest.fixture(scope="session")
def compiler(require_tool):
    """Finds mlir-opt by its major version. Main moves, so a test on it is skipped wherever it is absent."""

    def find(major):
        if major >= MAIN.major and not shutil.which(f"mlir-opt-{major}"):
            pytest.skip(f"mlir-opt-{major} is not installed")
        return require_tool(f"mlir-opt-{major}")

    return find


@pytest.fixture(scope="session")
def corpus():
    """Real kernels from intel/mlir-extensions, which are not part of this repository."""
    folder = os.environ.get("XEPROVE_CORPUS")
    if not folder or not Path(folder).is_dir():
        pytest.skip("XEPROVE_CORPUS does not name a folder of kernels")
    return Path(folder)
