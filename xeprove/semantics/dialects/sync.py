"""Barriers and fences, as GPUOps.td, XeGPUOps.td and XeVMOps.td define them."""

from xeprove.ir.core import Op, Opaque
from xeprove.semantics.definitions import defines
from xeprove.semantics.effects import Precondition, Sync
from xeprove.semantics.interpreter import Interpreter
from xeprove.semantics.memory import Space
from xeprove.semantics.values import Thread, UnsupportedError, Vector
from xeprove.smt.logic import Bool, iff
from xeprove.xegpu.indices import Index

_SPACES = {"global": Space.GLOBAL, "workgroup": Space.SHARED}
# XeVM's words for XeGPU's.
_FENCE_WORDS = {"slm": "shared", "gpu": "device"}


@defines("gpu.barrier", attributes="scope address_spaces", effect=True)
def barrier(run: Interpreter, op: Op) -> None:
    """It orders the accesses to the address spaces that it names, or to all if it names none."""
    scope, control = op.attribute("scope", Opaque, Opaque("", "workgroup")).word, run.control
    named = [getattr(each, "word", "") for each in op.attribute("address_spaces", tuple, ())]
    spaces = frozenset(_SPACES[word] for word in named if word in _SPACES)
    spaces = spaces if "address_spaces" in op.attributes else frozenset(Space)
    if scope == "subgroup":
        run.require_all_lanes(op)
        run.record(Sync(op, control, (scope, spaces)))
        return
    if scope != "workgroup":
        raise UnsupportedError(op, f"has the scope '{scope}', which has no model")

    def is_uniform(thread: Thread, _: Index) -> Bool:
        return iff(control.at(thread), control.at(Thread(0, 0)))

    violation = "is reached by only some of the workgroup"
    run.preconditions.append(Precondition(op, run.everywhere, violation, (), is_uniform))
    run.record(Sync(op, control, scope, orders=spaces))


@defines("xegpu.fence", "xevm.memfence", attributes="memory_kind fence_scope addrspace scope", effect=True)
def fence(run: Interpreter, op: Op) -> None:
    """It must be kept, with every access on its own side. It waits for nobody, so it prevents no race."""
    names = ("memory_kind", "fence_scope") if op.name == "xegpu.fence" else ("addrspace", "scope")
    words = (op.attribute(name, Opaque, Opaque("", "generic")).word for name in names)
    run.record(Sync(op, run.control, ("fence", *(_FENCE_WORDS.get(word, word) for word in words))))


@defines("xegpu.init_nbarrier", effect=True)
def init_named_barrier(run: Interpreter, op: Op, number: Vector, participants: Vector) -> Vector:
    run.record(Sync(op, run.control, op.name, (number, participants)))
    return number


@defines(
    "xegpu.alloc_nbarrier",
    "xegpu.nbarrier_arrive",
    "xegpu.nbarrier_wait",
    attributes="nbarrier_num",
    effect=True,
)
def named_barrier(run: Interpreter, op: Op, *operands: Vector) -> None:
    """These must be kept as fences are, and are not counted on to prevent a race."""
    run.record(Sync(op, run.control, (op.name, op.attribute("nbarrier_num", int, 0)), operands))
