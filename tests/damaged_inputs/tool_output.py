"""The readers of what other programs print, and of the lines that say how to run those programs."""

from dataclasses import dataclass
from functools import lru_cache

from xeprove.conformance.native.calls import LibraryCall, answer_text, read_answer, split_answers
from xeprove.ir.source import Chunk
from xeprove.results.errors import InputError
from xeprove.toolchain.opt import MlirOpt
from xeprove.toolchain.passes import parse_pipeline, steps_of
from xeprove.toolchain.process import Ending, FinishedProcess
from xeprove.toolchain.reader import PrintedModule
from xeprove.toolchain.run_line import Header, read_ids, read_run_lines
from xeprove.toolchain.stages import lower
from xeprove.xegpu.layout import Layout

RUN_LINES = [
    "// RUN: mlir-opt %s --xegpu-wg-to-sg-distribute -cse | FileCheck %s\n"
    "// IDS: subgroups=8 lanes=16 grid=4x2\n",
    "// RUN: mlir-opt-23 -split-input-file -xevm-attach-target='chip=pvc' \\\n"
    '// RUN:   --xegpu-propagate-layout="layout-kind=inst" %s 2>&1 | mlir-opt -p "any(cse)" -o %t\n'
    "// RUN: cat %t | imex-opt --canonicalize > %t.2 && not mlir-opt < %t.2\n// IDS: level=subgroup\n",
    "// DEFINE: %{passes} = --pass-pipeline='builtin.module(gpu.module(xegpu-blocking),cse)'\n"
    "// RUN: env A=1 mlir-opt %s %{passes}\n// REDEFINE: %{passes} = -cse\n// RUN: mlir-opt %{passes} %s\n",
    "// RUN: (timeout 9 mlir-opt %s %if a %{ -cse %} %else %{ -sccp %}) | tee %t | %tool --xegpu-blocking\n",
    '// RUN: mlir-opt %s --gpu-lower-to-xevm-pipeline="xegpu-op-level=workgroup binary-format=llvm"\n',
]
PASS_LISTS = [
    "builtin.module(\n  cse,\n  xevm-attach-target{O=2 chip=bmg cmd-options= l={a,b} module='x'},\n"
    "  gpu.module(\n    xegpu-propagate-layout{layout-kind=lane},\n    convert-xegpu-to-xevm\n  ),\n"
    '  gpu-module-to-binary{format="llvm"}\n)\n'
]

_MODULE = """"builtin.module"() ({
  "func.func"() <{function_type = (!xegpu.tensor_desc<8xf32>) -> (), sym_name = "k"}> ({
  ^bb0(%arg0: !xegpu.tensor_desc<8xf32> loc("<stdin>":1:14)):
    %0 = "arith.constant"() <{value = dense<1.0> : vector<8xf32>}> : () -> vector<8xf32> loc("<stdin>":2:8)
    "xegpu.store_nd"(%0, %arg0) <{const_offsets = array<i64: 0>, layout = LAYOUT}> : (vector<8xf32>, \
!xegpu.tensor_desc<8xf32>) -> () loc("<stdin>":3:3)
    "func.return"() : () -> () loc("<stdin>":4:3)
  }) : () -> () loc("<stdin>":1:1)
}) : () -> () loc("<stdin>":0:0)
""".replace("LAYOUT", "#xegpu.layout<inst_data = [4]>")
_FIRST, _SECOND = (f"// -----// IR Dump xeprove-stage-{n} //----- //\n{_MODULE}\n" for n in range(2))
DUMPS = [
    _FIRST + _SECOND,
    _FIRST + "<stdin>:3:3: error: failed to legalize operation 'xegpu.store_nd'\n  ^\n" + _SECOND,
    _FIRST + "LLVM ERROR: no\nStack dump:\n #4 0x00007f12 mlir::Pass::run(int)\n",
]
_PASSES = ("xegpu-blocking", "cse")


def run_lines(text):
    read_ids(text, "k.mlir")
    for entry in read_run_lines(text, "k.mlir"):
        assert entry.line
        if isinstance(entry, Header):
            assert not any(step.name.startswith("load-") for step in steps_of(entry.passes).steps)


def pass_list(text):
    assert all(step.name for step in parse_pipeline(text))


@dataclass(frozen=True)
class _Recorded(MlirOpt):
    """Prints the given text on standard error, whatever it is asked."""

    errors: str = ""

    def _execute(self, *_):
        has_failed = "LLVM ERROR" in self.errors
        return FinishedProcess(Ending.EXITED, int(has_failed), "" if has_failed else _MODULE, self.errors)


_parse = lru_cache(maxsize=8)(PrintedModule.parse)


def dumps(text):
    chunk = Chunk("k.mlir", 1, "func.func @k() {\n  return\n}\n")
    (lowering,) = lower([chunk], _Recorded("mlir-opt", errors=text), _PASSES)
    # No pass is passed over in silence.
    assert lowering.failure or len(lowering.stages) == len(_PASSES) + 1
    for stage in lowering.stages:
        _parse(PrintedModule(chunk, stage))
    if lowering.failure:
        raise InputError(lowering.failure.cause)


_LAYOUT = Layout(sg_layout=(2,), sg_data=(2,))
_CALLS = [
    LibraryCall("accepts", (_LAYOUT,), ((8,),)),
    LibraryCall("delinearize", (_LAYOUT,), ((1,),)),
    LibraryCall("static_coords", (_LAYOUT,), ((8,), (0, 1))),
    LibraryCall("expand_dim", (_LAYOUT,), ((0,), (2, 4))),
]
PLUGIN_ANSWERS = [
    "0 true\n1 [1]\n2 [[[0],[4]],[[2],[6]]]\n3 [[1,2],[1,2],[],[],[],[1,0],[0]]\n",
    '0 {"signal":8,"said":""}\n1 "missing"\n2 null\n3 {"signal":0,"said":"LLVM ERROR: no"}\n',
]


def plugin_answers(text):
    """Whatever is read can be told to the user."""
    for answer, call in zip(split_answers(text, len(_CALLS)), _CALLS, strict=True):
        assert answer_text(read_answer(answer, call))
