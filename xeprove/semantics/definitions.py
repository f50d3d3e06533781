"""The table of op meanings, and the checks that an op must pass before its meaning is applied."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import Parameter, signature
from typing import TypeVar

from xeprove.ir.core import MalformedOpError, Op, Type
from xeprove.semantics import floats
from xeprove.semantics.memory import Ref
from xeprove.semantics.values import UnsupportedError, Vector

Operand = Vector | Ref
Results = Operand | Sequence[Operand] | None
Meaning = TypeVar("Meaning", bound=Callable[..., Results])
Trait = Callable[[Op], bool]

# Attributes that say how to distribute or cache, and leave the result as it is.
HINTS = re.compile(
    r"layout(_(result|operand)_\d+|_[ab](_scale)?|_cd)?|l[123]_hint|cache_control|operandSegmentSizes"
    r"|nontemporal|sg_id_range"
)
# An op of any other dialect is opaque.
_KNOWN_DIALECTS = frozenset(
    [
        "acc",
        "affine",
        "amdgpu",
        "amx",
        "arith",
        "arm_neon",
        "arm_sme",
        "arm_sve",
        "async",
        "bufferization",
        "builtin",
        "cf",
        "complex",
        "dlti",
        "emitc",
        "func",
        "gpu",
        "index",
        "irdl",
        "linalg",
        "llvm",
        "math",
        "memref",
        "ml_program",
        "mpi",
        "nvgpu",
        "nvvm",
        "omp",
        "pdl",
        "ptr",
        "quant",
        "rocdl",
        "scf",
        "shape",
        "shard",
        "smt",
        "sparse_tensor",
        "spirv",
        "tensor",
        "tosa",
        "transform",
        "ub",
        "vector",
        "x86",
        "x86vector",
        "xegpu",
        "xevm",
    ]
)
OPAQUE = "(opaque)"


def always(op: Op) -> bool:
    return True


def never(op: Op) -> bool:
    return False


@dataclass(frozen=True)
class OpDefinition:
    meaning: Callable[..., Results]
    # The attributes that the meaning takes into account. Any other makes the op unsupported.
    attributes: frozenset[str]
    # The class of each operand that the meaning names, and of any further ones.
    operands: tuple[type, ...]
    more_operands: type | None
    results: int | None
    # Whether this use of the op tells the lanes of a subgroup apart.
    is_per_lane: Trait
    # Whether its results depend on its operands alone, and it has no effect and no undefined behaviour.
    is_pure: Trait
    # The extents that it reduces over, if it is a reduction or a matrix product.
    reduced_extents: Callable[[Op], tuple[int, ...]] | None

    def unknown_attributes(self, op: Op) -> list[str]:
        names = op.attributes if op.name in DEFINITIONS else ()
        return [name for name in names if name not in self.attributes and not HINTS.fullmatch(name)]

    def check(self, op: Op, operands: Sequence[Operand]) -> None:
        """Generic form may have met no verifier, so an op can lack what its meaning relies on."""
        if unknown := self.unknown_attributes(op):
            raise UnsupportedError(op, f"has the attribute '{unknown[0]}', which has no model")
        for result in op.results:
            check_type(op, result.type)
        extra = len(operands) - len(self.operands)
        if extra < 0 or (extra and not self.more_operands) or self.results not in (None, len(op.results)):
            raise MalformedOpError(op, "has the wrong number of operands or results")
        for operand, wanted, value in zip(
            operands, (*self.operands, *(self.more_operands,) * extra), op.operands
        ):
            if wanted and not isinstance(operand, wanted):
                raise UnsupportedError(op, f"has no model for an operand of the type {value.type}")


DEFINITIONS: dict[str, OpDefinition] = {}


def defines(
    *names: str,
    attributes: str = "",
    per_lane: Trait = never,
    pure: Trait = always,
    effect: bool = False,
    reduces: Callable[[Op], tuple[int, ...]] | None = None,
) -> Callable[[Meaning], Meaning]:
    """Registers `meaning(run, op, *operands)`. Its annotations say which operands and results the op has.

    An op with an `effect` writes memory, synchronises or has regions, and so is never pure.
    """

    def register(meaning: Meaning) -> Meaning:
        declared = signature(meaning)
        parameters = list(declared.parameters.values())[2:]
        returned = declared.return_annotation
        definition = OpDefinition(
            meaning,
            frozenset(attributes.split()),
            tuple(each.annotation for each in parameters if each.kind is Parameter.POSITIONAL_OR_KEYWORD),
            next((each.annotation for each in parameters if each.kind is Parameter.VAR_POSITIONAL), None),
            0 if returned is None else 1 if returned in (Vector, Ref, Operand) else None,
            per_lane,
            never if effect else pure,
            reduces,
        )
        DEFINITIONS.update(dict.fromkeys(names, definition))
        return meaning

    return register


def is_opaque(op: Op) -> bool:
    return op.name.partition(".")[0] not in _KNOWN_DIALECTS and not op.regions


def definition_of(op: Op) -> OpDefinition | None:
    return DEFINITIONS.get(OPAQUE if is_opaque(op) else op.name)


def check_type(op: Op, kind: Type) -> None:
    scalar = kind.scalar
    is_number = scalar.bits and (scalar.kind != "float" or floats.has_format(scalar))
    is_value = kind.kind in ("int", "index", "float", "vector", "pointer") and kind.count
    is_ref = kind.kind == "memref" or (kind.kind in ("tensor_desc", "mem_desc") and None not in kind.shape)
    if not ((is_value or is_ref) and is_number) and kind.text != "!xegpu.nbarrier":
        raise UnsupportedError(op, f"has a value of the type {kind}, which has no model")
