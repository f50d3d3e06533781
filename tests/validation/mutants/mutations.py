"""The kinds of mutation. Each yields the changes that suit a site, as a description and a function to call.

Every change leaves the function valid. Many keep its meaning too, and those test for false alarms.
"""

import re
from functools import partial
from itertools import combinations
from math import isfinite

from tests.validation.mutants.sites import attribute, cloned, number, with_element
from xeprove.ir.core import DYNAMIC, Dense, Opaque
from xeprove.xegpu.level import Level

MUTATIONS = {}

_SIMILAR = [
    "addi subi muli andi ori xori",
    "divui divsi remui remsi ceildivsi floordivsi",
    "muli shli shrui shrsi divui",
    "maxsi minsi maxui minui",
    "addf subf mulf divf",
    "maximumf minimumf maxnumf minnumf",
    "index_cast index_castui",
    "extsi extui",
    "exp exp2 absf",
]
_WRAPS = ("arith.addi", "arith.subi", "arith.muli", "arith.shli", "arith.trunci")
_MAY_BE_EXACT = ("arith.divui", "arith.divsi", "arith.shrui", "arith.shrsi")
_MAY_BE_ALIGNED = re.compile(r"(llvm|memref|vector)\.(load|store)")


def mutation(function):
    MUTATIONS[function.__name__.replace("_", " ")] = function
    return function


def _is_store(op):
    return bool(re.search("store|scatter|transfer_write", op.name))


def _is_load(op):
    return bool(re.search("load|gather|transfer_read", op.name))


def _is_integer(value):
    scalar = value.type.scalar
    return value.type.kind in ("int", "index", "vector") and re.fullmatch(r"index|i\d\d?", scalar.text)


def _integer_operands(site):
    return [
        n for n, value in enumerate(site.op.operands) if _is_integer(value) and value.type.scalar.bits > 1
    ]


def _set(site, key, value):
    return f"{key} = {value}", partial(site.op.attributes.__setitem__, key, value)


def _dropped(site, key):
    return f"no {key}", partial(site.op.attributes.pop, key)


def _with(values, position, value):
    return (*values[:position], value, *values[position + 1 :])


def _near(value, kind):
    if kind.scalar.kind == "float":
        others = (value + 1, -value, 2 * value) if isfinite(value) else (0.0,)
        return [number(each, kind) for each in others if repr(each) != repr(float(value))]
    return sorted({number(each, kind) for each in (value + 1, value - 1, 2 * value, value // 2, 0)} - {value})


@mutation
def constant(site):
    if site.op.name != "arith.constant":
        return
    value, kind = site.op.attributes["value"], site.op.results[0].type
    if not isinstance(value, Dense):
        yield from (_set(site, "value", each) for each in _near(value, kind))
        return
    values = value.values * (kind.count // len(value.values))
    changes = {f"all are {each}": (each,) for each in _near(values[0], kind)}
    for at in (0, kind.count // 3, kind.count - 1):
        changes |= {
            f"element {at} is {each}": _with(values, at, each) for each in _near(values[at], kind)[:1]
        }
    for description, changed in changes.items():
        yield description, partial(site.op.attributes.update, value=Dense(kind, changed))


@mutation
def static_position(site):
    op = site.op
    # The ranges that the entries of each list may take.
    ranges = {"const_offsets": [range(-1, 99)] * 8}
    if op.name in ("vector.extract", "vector.insert"):
        ranges["static_position"] = list(map(range, op.operands[op.name == "vector.insert"].type.shape))
    elif op.name.endswith("_strided_slice"):
        whole, part = (op.operands[0], op.results[0]) if "extract" in op.name else op.operands[::-1]
        sizes = (1,) * (len(whole.type.shape) - len(part.type.shape)) + part.type.shape
        ranges["offsets"] = [range(n - size + 1) for n, size in zip(whole.type.shape, sizes)]
    elif op.name == "vector.shuffle":
        ranges["mask"] = [range(-1, sum(value.type.shape[0] for value in op.operands))] * 64
    for key, allowed in ranges.items():
        values = op.attributes.get(key, ())
        for at, (value, within) in enumerate(zip(values, allowed)):
            others = sorted({value + 1, value - 1, 0} - {value}) if value != DYNAMIC else []
            yield from (_set(site, key, _with(values, at, each)) for each in others if each in within)


@mutation
def other_op(site):
    dialect, _, name = site.op.name.partition(".")
    names = {f"{dialect}.{each}" for group in map(str.split, _SIMILAR) if name in group for each in group}
    if site.op.name in ("gpu.lane_id", "gpu.subgroup_id") and site.level is Level.LANE:
        names = {"gpu.lane_id", "gpu.subgroup_id"}

    def rename(new):
        site.op.name = new
        for key in ("overflowFlags", "isExact", "nonNeg", "upper_bound", "roundingmode"):
            site.op.attributes.pop(key, None)

    yield from ((each, partial(rename, each)) for each in sorted(names - {site.op.name}))


@mutation
def other_operand(site):
    for position, old in enumerate(site.op.operands):
        if old.type.kind != "memref":
            yield from _replacements(site, position)


def _replacements(site, position):
    old = site.op.operands[position]
    for n, value in enumerate(site.visible):
        if value.type == old.type and value is not old:
            yield f"operand {position} is value {n} in scope", partial(site.set_operand, position, value)


@mutation
def swapped_operands(site):
    def swap(i, j):
        site.op.operands = _with(_with(operands, i, operands[j]), j, operands[i])

    operands = site.op.operands
    for i, j in combinations(range(len(operands)), 2):
        if operands[i].type == operands[j].type and operands[i] is not operands[j]:
            yield f"operands {i} and {j}", partial(swap, i, j)


@mutation
def skipped_op(site):
    for position, value in enumerate(site.op.operands):
        if site.op.results and site.op.results[0].type == value.type:
            yield f"the result is operand {position}", partial(site.replace_result, value)


@mutation
def identity(site):
    """Rewrites an integer operand to an expression that has its value always, or only mostly."""
    chains = {
        "x + 3 - 3": [("arith.addi", 3), ("arith.subi", 3)],
        "x xor 5 xor 5": [("arith.xori", 5), ("arith.xori", 5)],
        "x * 2 / 2": [("arith.muli", 2), ("arith.divui", 2)],
        "x mod 64": [("arith.remui", 64)],
        "max(x, 0)": [("arith.maxsi", 0)],
    }

    def rewritten(chain, value):
        for name, amount in chain:
            value = site.combined(name, value, amount)
        return value

    for position in _integer_operands(site):
        for text, chain in chains.items():
            yield (
                f"operand {position} is {text}",
                partial(site.change_operand, position, partial(rewritten, chain)),
            )


@mutation
def promise(site):
    """Adds or drops a flag whose breach gives poison."""
    op = site.op
    if op.name in _WRAPS:
        for flags in sorted({"none", "nsw", "nuw"} - {op.attributes["overflowFlags"].body}):
            yield _set(site, "overflowFlags", Opaque("arith.overflow", flags))
    if op.name in _MAY_BE_EXACT:
        yield _set(site, "isExact", True)
    if "fastmath" in op.attributes and op.name.startswith(("arith.", "math.")):
        yield from (_set(site, "fastmath", Opaque("arith.fastmath", flag)) for flag in ("nnan", "ninf"))


@mutation
def access_promise(site):
    """Adds or drops an attribute whose breach is undefined behaviour."""
    op = site.op
    if _MAY_BE_ALIGNED.fullmatch(op.name):
        yield from (_set(site, "alignment", n) for n in (2, 4, 16))
    if op.name in ("xegpu.load", "xegpu.store") and site.release.forms.has_anchor_layouts_only:
        shape = op.operands[-2].type.shape
        yield from (_set(site, "contiguity", n) for n in (2, 4) if shape and shape[-1] % n == 0)
    if op.name in ("gpu.lane_id", "gpu.subgroup_id"):
        yield from (_set(site, "upper_bound", n) for n in ((8, 16) if "lane" in op.name else (1, 2)))
    for at, is_inside in enumerate(op.attributes.get("in_bounds", ())):
        yield _set(site, "in_bounds", _with(op.attributes["in_bounds"], at, not is_inside))
    if op.name == "xegpu.create_nd_tdesc" and all(user.name.startswith("xegpu.") for user in site.users()):
        text = op.results[0].type.text
        if "block_tdesc_attr" not in text:
            text = re.sub(r"^([^,>]*)", r"\1, #xegpu.block_tdesc_attr<boundary_check = false>", text)
            yield "boundary_check = false", partial(setattr, op.results[0], "type", attribute(text))


@mutation
def block_attribute(site):
    op = site.op
    if op.name == "xegpu.load_nd":
        tile, is_share = op.operands[0].type, len(op.results[0].type.shape) == 1
        if len(tile.shape) == 2 and "array_length" not in tile.parameters:
            yield from (
                _dropped(site, key) for key in ("packed", "transpose") if is_share and key in op.attributes
            )
            is_plain = not {"packed", "transpose"} & set(op.attributes)
            if (
                is_plain
                and is_share
                and tile.scalar.bits < 32
                and tile.shape[0] % (32 // tile.scalar.bits) == 0
            ):
                yield _set(site, "packed", True)
            if is_plain and tile.shape[0] == (16 if is_share else tile.shape[1]):
                yield _set(site, "transpose", (1, 0))
    if op.name in ("xegpu.load_nd", "xegpu.store_nd"):
        yield _set(site, "l1_hint", Opaque("xegpu.cache_hint", "uncached"))
    if op.name == "xevm.blockload2d" and op.attributes["transpose"]:
        yield _set(site, "transpose", False)


@mutation
def predicate(site):
    """Changes the attribute that says which variant an op is."""
    op = site.op
    if op.name in ("arith.cmpi", "arith.cmpf"):
        others = set(range(10 if op.name == "arith.cmpi" else 16)) - {op.attributes["predicate"]}
        yield from (_set(site, "predicate", each) for each in sorted(others))
    if op.name == "vector.transpose" and op.operands[0].type == op.results[0].type:
        yield _set(site, "permutation", tuple(sorted(op.attributes["permutation"])))
    is_float = op.results and op.results[0].type.scalar.kind == "float"
    variants = {
        "gpu.shuffle": ("mode", "xor up down idx"),
        "gpu.block_id": ("dimension", "x y"),
        "vector.reduction": ("kind", "add mul maximumf" if is_float else "add mul maxsi"),
    }
    variants["vector.multi_reduction"] = variants["vector.reduction"]
    if op.name in variants:
        key, words = variants[op.name]
        old = op.attributes[key]
        yield from (_set(site, key, Opaque(old.name, word)) for word in words.split() if word != old.word)


@mutation
def mask(site):
    op = site.op
    for at, size in enumerate(op.attributes.get("mask_dim_sizes", ())):
        for other in (size - 1, size + 1):
            if 0 < other <= op.results[0].type.shape[at]:
                yield _set(site, "mask_dim_sizes", _with(op.attributes["mask_dim_sizes"], at, other))
    changes = {
        "true": lambda value: site.constant(1, value.type),
        "false": lambda value: site.constant(0, value.type),
        "negated": lambda value: site.combined("arith.xori", value, 1),
    }
    for position, value in enumerate(op.operands):
        if _is_integer(value) and value.type.scalar.bits == 1:
            for text, change in changes.items():
                yield f"operand {position} is {text}", partial(site.change_operand, position, change)


@mutation
def poison(site):
    def undefined(value):
        return site.emit("ub.poison", (), value.type, value=Opaque("ub.poison", ""))

    def unselected(value):
        return site.emit(
            "arith.select", (site.constant(1, attribute("i1")), value, undefined(value)), value.type
        )

    def times_zero(value):
        return site.emit("arith.addi", (value, site.combined("arith.muli", undefined(value), 0)), value.type)

    def over_shifted(value):
        zero = site.combined("arith.shrui", site.constant(0, value.type), value.type.scalar.bits)
        return site.emit("arith.ori", (value, zero), value.type)

    for position, value in enumerate(site.op.operands):
        if value.type.kind in ("int", "index", "float", "vector"):
            extra = (times_zero, over_shifted) if position in _integer_operands(site) else ()
            for change in (undefined, unselected, *extra):
                yield f"operand {position}, {change.__name__}", partial(site.change_operand, position, change)


@mutation
def unused_division(site):
    def divide(name, dividend, value, less):
        divisor = site.combined("arith.subi", value, less)
        site.emit(name, (site.constant(dividend, value.type), divisor), value.type)

    for position in _integer_operands(site):
        value = site.op.operands[position]
        least = 1 << value.type.scalar.bits - 1
        for name, dividend, less in (("divui", 7, 0), ("remsi", 7, 5), ("divui", 7, -1), ("divsi", least, 3)):
            text = f"{name} {dividend}, operand {position} - {less}"
            yield text, partial(divide, f"arith.{name}", dividend, value, less)


def _shifts(site):
    for position in _integer_operands(site):
        for amount in (1, -1, 16, 4096):
            change = partial(site.combined, "arith.addi", amount=amount)
            yield f"operand {position} + {amount}", partial(site.change_operand, position, change)


@mutation
def shifted_access(site):
    if _is_load(site.op) or _is_store(site.op) or site.op.name in ("memref.subview", "xegpu.create_nd_tdesc"):
        yield from _shifts(site)


@mutation
def loop_bound(site):
    if site.op.name == "scf.for":
        yield from ((text, change) for text, change in _shifts(site) if "4096" not in text)


@mutation
def unused_load(site):
    """Repeats a load elsewhere, which matters only if that lies outside the buffer."""

    def repeat(shift):
        twin = cloned(site.op)
        site.block.ops.insert(site.position + 1, twin)
        site.replace_result(twin.results[0])
        shift()

    if _is_load(site.op):
        yield from ((text, partial(repeat, shift)) for text, shift in _shifts(site))


@mutation
def pointer(site):
    def cut(value):
        narrow = site.emit("arith.trunci", [value], with_element(value.type, "i32"))
        return site.emit("arith.extui", [narrow], value.type)

    op = site.op
    for position, value in enumerate(op.operands):
        if value.type.kind == "memref" or value.type.text.startswith("!llvm.ptr"):
            yield from _replacements(site, position)
        elif value.type.text == "i64" and op.name.startswith(("llvm.inttoptr", "xegpu.")):
            yield f"operand {position} is cut to 32 bits", partial(site.change_operand, position, cut)
    if op.name == "llvm.inttoptr":
        for amount in (4, -4, 64):
            yield (
                f"address + {amount}",
                partial(site.change_operand, 0, partial(site.combined, "arith.addi", amount=amount)),
            )


@mutation
def address_space(site):
    def shared(value):
        return site.emit("memref.memory_space_cast", [value], attribute(f"{value.type.text[:-1]}, 3>"))

    op = site.op
    if op.name == "llvm.inttoptr":
        other = "!llvm.ptr<1>" if op.results[0].type.text == "!llvm.ptr<3>" else "!llvm.ptr<3>"
        yield other, partial(setattr, op.results[0], "type", attribute(other))
    if (_is_load(op) or _is_store(op)) and op.name.startswith(("memref.", "vector.", "xegpu.")):
        for position, value in enumerate(op.operands):
            if value.type.kind == "memref" and "space" not in value.type.parameters:
                yield (
                    f"operand {position} is cast to shared memory",
                    partial(site.change_operand, position, shared),
                )


def _moves(site):
    """To each place just past another access or barrier, between the op's operands and its users."""
    ops, here = site.block.ops, site.position
    first = max((n + 1 for n, op in enumerate(ops) if set(op.results) & set(site.op.operands)), default=0)
    users = set(site.users())
    last = min((n for n, op in enumerate(ops) if users & set(op.walk())), default=len(ops) - 1)
    for n in range(first, last):
        if n != here and (
            _is_load(ops[n]) or _is_store(ops[n]) or ops[n].regions or "barrier" in ops[n].name
        ):
            yield f"past {ops[n].name}, op {n} of its block", partial(site.move, n)


def _guards(site):
    def guard(name, limit, **attributes):
        index = site.emit(name, (), attribute("index"), **attributes)
        bound = site.constant(limit, index.type)
        site.guard(site.emit("arith.cmpi", (index, bound), attribute("i1"), predicate=6))

    yield "to block 0", partial(guard, "gpu.block_id", 1, dimension=Opaque("gpu.dim", "x"))
    if site.level is not Level.WORKGROUP:
        yield from ((f"to subgroups below {n}", partial(guard, "gpu.subgroup_id", n)) for n in (1, 2))
    if site.level is Level.LANE:
        yield from ((f"to lanes below {n}", partial(guard, "gpu.lane_id", n)) for n in (15, 16))


def _drops(site):
    yield "", partial(site.block.ops.remove, site.op)


def _repeats(site):
    for n in sorted({site.position + 1, len(site.block.ops) - 1}):
        yield f"as op {n} of its block", partial(site.block.ops.insert, n, cloned(site.op))


def _restricted(changes, suits, site):
    return changes(site) if suits(site.op) else ()


for noun, suits in {"store": _is_store, "barrier": lambda op: op.name == "gpu.barrier"}.items():
    for verb, changes in {
        "dropped": _drops,
        "moved": _moves,
        "duplicated": _repeats,
        "guarded": _guards,
    }.items():
        MUTATIONS[f"{verb} {noun}"] = partial(_restricted, changes, suits)
MUTATIONS["moved load"] = partial(_restricted, _moves, _is_load)
