import pytest

from xeprove.toolchain import opt


@pytest.fixture
def recorded(monkeypatch, mlir_opt):
    """Commands use LLVM 22, for which the kernels in `data` are written."""
    monkeypatch.setenv(opt.VARIABLE, mlir_opt)
