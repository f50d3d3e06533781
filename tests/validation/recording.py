"""The compiler for which the kernels in `data` are written. A test that runs it is skipped without it."""

from pathlib import Path

from tests.conftest import program
from xeprove.toolchain.opt import MlirOpt

DATA = Path(__file__).parent / "data"


class Llvm22(MlirOpt):
    def _command(self, passes, generic):
        program(self.path)
        return super()._command(passes, generic)


TOOL = Llvm22("mlir-opt-22")
