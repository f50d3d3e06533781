"""Validates one hand-written function against another."""

from tests.validation.recording import TOOL
from xeprove.ir.core import functions
from xeprove.smt.solver import Prover
from xeprove.toolchain.reader import read_text
from xeprove.validation.driver import validate_function
from xeprove.validation.pair import Options

PRELUDE = """
#a = #xegpu.layout<sg_layout = [2], sg_data = [4]>
!m = memref<16xi32>
!v = vector<4xi32>
!w = vector<8xi32>
!mask = vector<4xi1>
!offsets = vector<4xindex>
gpu.module @m {{ gpu.func @k{signature} {{
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
{body}
}} }}
"""


def function(signature, body):
    text = PRELUDE.format(signature=signature, body=body if "gpu.return" in body else f"{body}\ngpu.return")
    (reading,) = read_text(text, "k.mlir", TOOL)
    assert reading.error is None, reading.error
    return functions(reading.module)["k"]


def judge(signature, before, after, **options):
    programs = function(signature, before), function(signature, after)
    return validate_function(*programs, Prover(timeout=30), Options(is_located=False, **options))
