"""A first run of both programs, on unknowns, that finds the buffer and the alignment of each pointer."""

from collections.abc import Callable, Iterator
from functools import cached_property
from math import gcd

from xeprove.ir.core import Op
from xeprove.semantics.definitions import Operand
from xeprove.semantics.effects import Access, HardwareBound, Sync
from xeprove.semantics.memory import PACKED_ACCESSES, Buffer, Origin, Ref, Space, check_unpadded, is_padded
from xeprove.semantics.program import Program
from xeprove.semantics.symbolic import Symbolic, unknown
from xeprove.semantics.values import Scalar, Thread, UnsupportedError, Vector
from xeprove.smt.logic import settled
from xeprove.smt.rewrite import substitute, subterms, variables
from xeprove.smt.terms import Int, Term, polynomial
from xeprove.validation.pair import Pair
from xeprove.validation.proof.loops import Induction, Loop, Mode, all_effects
from xeprove.validation.proof.obligations import any_index

# Other ops keep every access at a whole number of its own elements from the start of its buffer.
_RETYPING = ("memref.view", "xegpu.create_mem_desc")
# Among the addends of an address: a value as wide as an address, from memory, a loop or an opaque op, which
# may be the real base, and a choice between a memref's address and something else.
_LOADED, _EITHER = "(loaded)", "(either)"


class _MemoryAnalysis(Induction):
    """Each read gives a new unknown, so what this finds is true whatever memory holds."""

    def __init__(self, domain: Symbolic, program: Program, thread: Thread, groups: dict[str, Buffer]) -> None:
        super().__init__(domain, program, thread, Mode(unrolls=-1))
        # The buffer behind each integer argument that is used as an address.
        self.groups = groups
        # The address that each op takes as an integer or a pointer.
        self.addresses: dict[Op, Int] = {}
        # The loops that move a reference, which this run takes to stay where it started.
        self.moving: list[Loop] = []
        self.run()

    def _refuse_while_running(self) -> None:
        pass

    def read(self, access: Access, thread: Thread, address: Int) -> Scalar:
        return Scalar(
            unknown(f"read {self.positions[access]}", (*thread, address), access.footprint.kind.bits)
        )

    def unknown_reference(self, loop: Loop, start: Ref) -> tuple[Operand, Callable[[Operand], Operand]]:
        def end(following: Operand) -> Operand:
            is_alike = isinstance(following, Ref) and following.buffer == start.buffer
            if not is_alike or not start.is_within_buffer:
                raise UnsupportedError(loop.op, "carries a reference that may move to another buffer")
            self.moving.append(loop)
            return start

        return start, end

    def pointee(self, op: Op, pointer: Vector, space: Space | None) -> Buffer:
        self.addresses[op] = address = pointer.at(self.thread).bits
        names = list(dict.fromkeys(_addends(address, 32 if space is Space.SHARED else 64)))
        declared = [
            self.buffers[name.removesuffix(".address")] for name in names if name.endswith(".address")
        ]
        arguments = {
            name: value
            for name, value in zip(self.program.names, self.program.function.body.arguments)
            if name in names and value.type.bits >= 32
        }
        if not (declared or arguments or self.program.is_source or _LOADED in names):
            declared = self._intended_buffers(address)
        # Where the target's other choice is no pointer at all, its access must still lie in the one buffer.
        is_either = _EITHER in names and (self.program.is_source or arguments or _LOADED in names)
        if len(declared) > 1 or is_either or not (declared or arguments):
            raise UnsupportedError(op, "has an address that is not one buffer's address plus an offset")
        if not declared:
            # Any addend may be the base, so they all count as one buffer.
            for name, value in arguments.items():
                own = Buffer(name, Origin.ARGUMENT, value.index, None, value.type.bits, space or Space.GLOBAL)
                self.groups.setdefault(name, own)
            members = [*arguments, *([_LOADED] if _LOADED in names else [])]
            if _LOADED in names:
                self.groups.setdefault(_LOADED, self.groups[members[0]])
            joined = {self.groups[name] for name in members}
            declared = [min(joined, key=lambda buffer: buffer.number)]
            self.groups.update({name: declared[0] for name, old in self.groups.items() if old in joined})
        if is_padded(bits := declared[0].bits) and declared[0].view:
            raise UnsupportedError(
                op, f"points at {bits}-bit elements of a memref, whose encoding has no model"
            )
        self.program.memory.pointees[op] = declared[0]
        return declared[0]

    def rule_out_hidden_bases(self) -> None:
        """What was taken for the start of a buffer, or for an offset into it, must not lead to another."""
        for op, address in self.addresses.items():
            own, names = self.program.memory.pointees[op], _names(address)
            if own.view and not self.program.is_source:
                # The proof shows that the target stays within the memref.
                continue
            if any(term.op == "apply" or _is_opaque_result(term) for term in subterms(address)):
                names |= self._escaped
            has_other_memref = any(name.endswith(".address") for name in names - {f"{own.name}.address"})
            has_other_argument = not own.view and any(self.groups.get(name, own) != own for name in names)
            if has_other_memref or has_other_argument:
                raise UnsupportedError(op, "has an address that may come from another buffer's")

    @cached_property
    def _escaped(self) -> set[str]:
        """The unknowns that go into memory, around a loop or to an opaque op, and so may come back."""
        values: list[Operand] = []
        for effect in all_effects(self.effects):
            if isinstance(effect, Loop):
                values += [end for each in effect.carried for end in (each.initial, each.following)]
            elif isinstance(effect, Sync):
                values += effect.operands
            elif isinstance(effect, Access) and effect.value:
                values.append(effect.value)
        names = {
            f"{each.buffer.name}.address" for each in values if isinstance(each, Ref) and each.buffer.view
        }
        vectors = (each for each in values if isinstance(each, Vector))
        return names.union(
            *(_names(each.at(self.thread, any_index("j", each.shape)).bits) for each in vectors)
        )

    def _intended_buffers(self, address: Int) -> list[Buffer]:
        """The buffers that an address of the target may be meant for, although it is no offset into one.

        A proof must still show that each access lies within that buffer.
        """
        if any(term.op == "apply" for term in subterms(address)):
            return []
        names = [term.data[0] for term in variables(address) if term.range[1] >= 2**24]
        owners = [self.groups.get(name) or self.buffers.get(name.removesuffix(".address")) for name in names]
        return list(dict.fromkeys(filter(None, owners))) if names else list(self.buffers.values())[:1]


def _names(value: Int) -> set[str]:
    return {term.data[0] for term in variables(value)}


def _is_opaque_result(term: Term) -> bool:
    return term.op == "var" and "#" in term.data[0]


def _addends(value: Int, bits: int) -> Iterator[str]:
    """The unknowns that are added once into an address of this width, through wrap-around and choices."""
    for atoms, coefficient in polynomial(value).items():
        if len(atoms) == 1 and coefficient == 1:
            (atom,) = atoms
            is_wide = atom.range[1] >= 2 ** (bits - 2)
            if atom.op == "var":
                is_base = _is_opaque_result(atom) and not atom.data[0].endswith(".address")
                yield _LOADED if is_base and is_wide else atom.data[0]
            elif atom.op == "mod" and isinstance(atom.args[1], int) and atom.args[1] >= 2**32:
                yield from _addends(atom.args[0], bits)
            elif atom.op == "ite":
                arms = [list(_addends(arm, bits)) for arm in atom.args[1:]]
                first, second = ({name for name in arm if name.endswith(".address")} for arm in arms)
                yield from (*arms[0], *arms[1], *([_EITHER] if first != second else []))
            elif atom.op == "apply" and is_wide and not atom.data[0].startswith("arith."):
                yield _LOADED


def _divisor(value: Int, known: dict[Term, int]) -> int:
    """A number that divides the value, whatever its unknowns are."""
    if not isinstance(value, Term):
        return abs(value)
    if value not in known:
        parts = [1]
        if value.op == "poly":
            parts = []
            for atoms, coefficient in value.data:
                parts.append(coefficient)
                for atom in atoms:
                    parts[-1] *= _divisor(atom, known)
        elif value.op in ("mod", "ite"):
            parts = [_divisor(arg, known) for arg in value.args[-2:]]
        known[value] = gcd(*parts)
    return known[value]


def _is_up_to_inputs(limit: HardwareBound) -> bool:
    """A limit that the program itself breaks, for some id or iteration, is not one that a user could keep."""
    if not isinstance(is_kept := limit.is_kept, Term):
        return False
    free = variables(is_kept)
    if limit.step > 1:
        return all(term.data[0].startswith("%") for term in free)
    # Some small inputs must keep it, for every id and for every iteration of a loop of a fixed length.
    inputs = [each for each in free if each.range[1] >= 2**31 - 1 or each.data[0].startswith(("%", "block_"))]
    tries = (substitute(is_kept, {each: int(min(n, each.range[1])) for each in inputs}) for n in (0, 64))
    return any(settled(each) is True or any(t.op == "apply" for t in subterms(each)) for each in tries)


def analyse_memory(pair: Pair, tick: Callable[[], None]) -> tuple[Induction, Induction]:
    """Fills in the pair's map of memory, and gives both runs. Raises UnsupportedError."""
    memory, groups = pair.source.memory, dict[str, Buffer]()
    memory.cell_bits.clear()
    while True:
        domain = Symbolic(tick, pair.reduced, summarises=True)
        source, target = (
            _MemoryAnalysis(domain, each, pair.any_thread, groups) for each in (pair.source, pair.target)
        )
        if all(groups.get(buffer.name, buffer) == buffer for buffer in memory.pointees.values()):
            break
    widths: dict[Buffer, int] = {}
    known: dict[Term, int] = {}
    is_retyped, pointees = pair.has(*_RETYPING), set(memory.pointees.values())
    for name, argument in zip(pair.source.names, pair.source.function.body.arguments):
        if argument.type.kind == "memref":
            memory.kinds[source.buffers[name]] = argument.type.scalar
    for run in (source, target):
        run.rule_out_hidden_bases()
        if run.moving and (is_retyped or pointees):
            raise UnsupportedError(
                run.moving[0].op, "moves a reference to memory that may be cut another way"
            )
        for access in all_effects(run.effects):
            if isinstance(access, Access):
                buffer, footprint = access.buffer, access.footprint
                if (memory.kinds.setdefault(buffer, footprint.kind).bits == 1) != (footprint.kind.bits == 1):
                    raise UnsupportedError(
                        access.op, "needs the encoding of i1 in memory, which has no model"
                    )
                if buffer in pointees and access.op.name not in PACKED_ACCESSES:
                    check_unpadded(access.op, footprint.kind)
                widths[buffer] = gcd(widths.get(buffer, 0), footprint.kind.bits)
                if is_retyped or buffer in pointees or buffer.origin is Origin.OBSERVED:
                    address = footprint.cell(run.thread, any_index("j", footprint.shape)).address
                    widths[buffer] = gcd(widths[buffer], _divisor(address, known))
    memory.cell_bits.update(widths)
    for limits in source.limits:
        open_ = {n for n, limit in enumerate(limits.of(source.thread)) if _is_up_to_inputs(limit)}
        memory.limited[limits.op] = open_
    return source, target
