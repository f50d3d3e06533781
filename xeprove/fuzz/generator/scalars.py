"""Index arithmetic on block ids and arguments, for offsets that are known only at run time."""

from xeprove.fuzz.generator.builder import Builder

_BY_CONSTANT = (
    *("add", "sub", "mul", "and", "or", "xor", "shl", "shrs", "shru", "maxs", "maxu", "mins", "minu"),
    *("divs", "divu", "ceildivs", "ceildivu", "floordivs", "rems", "remu"),
)
_QUERIES = ("gpu.block_id x", "gpu.block_dim x", "gpu.grid_dim y")
_COUNTS = ("gpu.num_subgroups : index", "gpu.subgroup_size : index")
_CASTS = ("index.casts", "index.castu")
_SIZES = ("memref.dim", "memref.extract_strided_metadata")
_FORMULAS = (
    "affine.apply affine_map<(d) -> (d * 2 + 1)>({x})",
    "affine.min affine_map<(d) -> (d, 2)>({x})",
    "affine.max affine_map<(d) -> (d, 2)>({x})",
    "affine.linearize_index [{x}, {x}] by (3) : index",
)


def below(b: Builder, bound: int, scope: str) -> str:
    """An index in [0, bound) that is the same for every id of a workgroup."""
    origin = b.pick(f"{scope}.origin", ("argument", *_QUERIES, *_COUNTS, *_CASTS, *_SIZES), 0.5)
    if origin in _SIZES:
        value = _size(b, origin)
    elif origin in _CASTS:
        value = b.let(f"{origin} {b.argument('n', 'i32')} : i32 to index")
    else:
        value = b.argument("n", "index") if origin == "argument" else b.let(origin)
    how = b.pick(f"{scope}.formula", ("", *_BY_CONSTANT, *_FORMULAS, "digits", "choice"), 0.6)
    if how in _BY_CONSTANT:
        value = b.let(f"index.{how} {value}, {b.let('index.constant 3')}")
    elif how in _FORMULAS:
        value = b.let(how.format(x=value))
    elif how == "digits":
        high, low = b.name(), b.name()
        b.do(f"{high}, {low} = affine.delinearize_index {value} into (3) : index, index")
        value = low
    elif how == "choice":
        limit = b.index(1)
        test, true = b.let(f"index.cmp ult({value}, {limit})"), b.let("index.bool.constant true")
        value = b.let(f"arith.select {b.let(f'arith.xori {test}, {true} : i1')}, {value}, {limit} : index")
    return b.let(f"arith.remui {value}, {b.index(bound)} : index")


def _size(b: Builder, op: str) -> str:
    """The length of an argument that says nothing else."""
    kind = "memref<?xi32>"
    source = b.argument("sized", kind)
    if op == "memref.dim":
        return b.let(f"{op} {source}, {b.index(0)} : {kind}")
    names = [b.name() for _ in ("base", "offset", "size", "stride")]
    b.do(f"{', '.join(names)} = {op} {source} : {kind} -> memref<i32>, index, index, index")
    return names[2]
