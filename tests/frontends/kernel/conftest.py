import pytest


@pytest.fixture
def check(cli, compiler, tmp_path):
    """Checks MLIR text with one release's mlir-opt, and gives the run."""

    def run(text, *options, release=22):
        path = tmp_path / "kernel.mlir"
        path.write_text(text)
        return cli("check", path, "--format", "json", "--mlir-opt", compiler(release), *options)

    return run
