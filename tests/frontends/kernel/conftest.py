import pytest


@pytest.fixture
def check(cli, mlir_opt, tmp_path):
    """Checks MLIR text, and gives the run."""

    def run(text, *options):
        path = tmp_path / "kernel.mlir"
        path.write_text(text)
        return cli("check", path, "--format", "json", "--mlir-opt", mlir_opt, *options)

    return run
