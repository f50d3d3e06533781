"""The fold guard of `llvm22` against the real pass."""

import re
import subprocess
from itertools import product

from xeprove.properties.fold.case import FoldCase
from xeprove.rules.loader import load_rules
from xeprove.xegpu.access import OPS, BoxAccess
from xeprove.xegpu.memref import Memory
from xeprove.xegpu.views import Collapse, Expand, Subview

VIEWS = [
    (
        Memory.dense((4, 8)),
        Subview((1, 2), (2, 4), (1, 1)),
        "memref.subview %a[1, 2] [2, 4] [1, 1] : memref<4x8xi32> "
        "to memref<2x4xi32, strided<[8, 1], offset: 10>>",
    ),
    (
        Memory.dense((4, 8)),
        Subview((0, 0), (2, 4), (2, 1)),
        "memref.subview %a[0, 0] [2, 4] [2, 1] : memref<4x8xi32> to memref<2x4xi32, strided<[16, 1]>>",
    ),
    (
        Memory.dense((8,)),
        Expand(((0, 1),), (2, 4)),
        "memref.expand_shape %a [[0, 1]] output_shape [2, 4] : memref<8xi32> into memref<2x4xi32>",
    ),
    (
        Memory.dense((2, 2, 2)),
        Collapse(((0,), (1, 2))),
        "memref.collapse_shape %a [[0], [1, 2]] : memref<2x2x2xi32> into memref<2x4xi32>",
    ),
]
V, M, I = "vector<2xi32>", "vector<2xi1>", "vector<2xindex>"  # noqa: E741
USES = {
    "memref.load": "%r = memref.load @ : #",
    "memref.store": "memref.store %x, @ : #",
    "vector.load": f"%r = vector.load @ : #, {V}",
    "vector.store": f"vector.store %w, @ : #, {V}",
    "vector.maskedload": f"%r = vector.maskedload @, %m, %w : #, {M}, {V} into {V}",
    "vector.maskedstore": f"vector.maskedstore @, %m, %w : #, {M}, {V}",
    "vector.expandload": f"%r = vector.expandload @, %m, %w : #, {M}, {V} into {V}",
    "vector.compressstore": f"vector.compressstore @, %m, %w : #, {M}, {V}",
    "vector.gather": f"%r = vector.gather @ [%k], %m, %w : #, {I}, {M}, {V} into {V}",
    "vector.scatter": f"vector.scatter @ [%k], %m, %w : #, {I}, {M}, {V}",
    "vector.transfer_read": f"%r = vector.transfer_read @, %x ! : #, {V}",
    "vector.transfer_write": f"vector.transfer_write %w, @ ! : {V}, #",
}


def function(name, view, access):
    source, viewed = re.fullmatch(r".* : (.*) (?:to|into) (.*)", view).groups()
    use = USES[access.op].replace("@", "%v[%i, %j]").replace("#", viewed)
    if access.dims:
        mapped = f"affine_map<{access.map_text(2)}>"
        use = use.replace(
            "!", f"{{in_bounds = [{str(access.in_bounds[0]).lower()}], permutation_map = {mapped}}}"
        )
    kind, result = ("i32", "%r") if access.op == "memref.load" else (V, "%r" if "%r" in use else "%w")
    arguments = f"%a: {source}, %i: index, %j: index, %x: i32, %w: {V}, %m: {M}, %k: {I}"
    return f"""func.func @{name}({arguments}) -> {kind} {{
      %v = {view}
      {use}
      return {result} : {kind} }}"""


def test_the_guard_folds_what_mlir_opt_folds(mlir_opt):
    accesses = [
        BoxAccess(op, () if kind == "scalar" else (2,)) for op, kind in OPS.items() if kind != "transfer"
    ]
    transfers = [op for op, kind in OPS.items() if kind == "transfer"]
    accesses += [
        BoxAccess(op, (2,), (dim,), (flag,)) for op, dim, flag in product(transfers, (0, 1), (True, False))
    ]
    cases = list(product(VIEWS, accesses))
    text = "\n".join(function(f"f{n}", view[2], access) for n, (view, access) in enumerate(cases))
    run = subprocess.run([mlir_opt, "--fold-memref-alias-ops"], input=text, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    outputs = run.stdout.split("func.func")[1:]

    rules = load_rules("llvm22")
    real, modelled = {}, {}
    for ((source, view, _), access), output in zip(cases, outputs, strict=True):
        name = f"{access} {access.in_bounds} through {view}"
        real[name] = f"memref.{view.kind}" not in output
        modelled[name] = FoldCase.of(rules, source, view, access).folds
    assert modelled == real
