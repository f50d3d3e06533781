"""What each property says, for the formats that describe their rules."""

_RELATIONS = (
    *("compatible", "compatible-by-starts", "is-transpose"),
    *("transpose-dims", "drop-dims", "collapse-dims", "expand-dim"),
    *("infer-transpose", "infer-broadcast", "infer-reduction", "infer-shape-cast", "infer-bitcast"),
)
_STATEMENTS = {
    "well-formed": "A layout's sizes are positive, its ranks agree, and its order is a permutation.",
    "accepted": "The rule set admits the layout on its shape.",
    "defined": "No divisor is zero, each unit divides its extent, and no coordinate overflows.",
    "order": "Delinearizing an id inverts linearization by the layout's order.",
    "slice-flattening": "Flattening nested slices keeps the dimensions that slicing step by step keeps.",
    "coverage": "Every element is in some tile.",
    "in-bounds": "No tile leaves the shape.",
    "non-overlap": "Two tiles are identical or disjoint, and none is held more often than the layout says.",
    "static-equals-dynamic": "The compiler's own coordinates equal those that the emitted IR computes.",
    "same-owners": "Two layouts give each element to the same subgroups and lanes.",
    "same-id-count": "The layouts of a kernel agree on the number of subgroups and lanes.",
    "consistent-layouts": "The layouts that a pass assigned fit each other wherever those of its input did.",
    "hardware-limits": "Each access and each matrix product is within the limits of the target chip.",
    "chunk-ownership": "Each chunk lies whole with the lane that holds its offset and its mask bit.",
    "chunk-packing": "A chunk, and a lane's part of it, are multiples of 32 bits.",
    "total-size": "One scattered instruction moves no more bytes than the limit.",
    "lane-equivalence": "The lanes together read and write what the subgroup does.",
    "disjoint-stores": "No two active stores touch one address.",
    "address": "A block access reaches each element at its own address.",
    "padding": "A block access pads exactly the elements that lie outside the memory.",
    "fits-i32": "The sizes and offsets of a block access fit in 32 bits.",
    "block-shape": "One of the target's block shapes divides the tile.",
    "same-addresses": "Every element has the same address after a view is folded.",
    "same-padding": "A transfer pads the same elements after a view is folded.",
    "still-verifies": "An op is valid IR after a view is folded into it.",
    "unit-dimensions": "A dimension of extent 1 never keeps a view from being folded.",
    "same-behaviour": "A pass's output writes and returns what its input does.",
    "same-acceptance": "The compiler and the rule set accept the same layouts.",
    "subgroup-coordinates": "The compiler gives each subgroup the tiles that the rule set does.",
    "instruction-coordinates": "The compiler cuts a subgroup's tile as the rule set does.",
    "lane-coordinates": "The compiler gives each lane the tiles that the rule set does.",
    "matches-compiler": "A hook of the rule set answers as the compiler's own function does.",
    "deterministic": "A function of the compiler gives the same answer in every run.",
    "no-regression": "No answer of the compiler's function is worse than that of the older compiler.",
    "still-checked": "All that the baseline records is still checked.",
    **{name: f"Layouts that {name} relates give each id the same data." for name in _RELATIONS},
    **{f"{name}-valid": f"The layout that {name} gives is accepted." for name in _RELATIONS},
    **{f"{name}-defined": f"The compiler's function for {name} does not crash." for name in _RELATIONS},
    **{f"{name}-tile-order": f"{name} keeps the order of a subgroup's tiles." for name in _RELATIONS},
}


def statement(property: str) -> str:
    """One sentence. After a slash, a property names the family of inputs that it ranges over."""
    name, _, family = property.partition("/")
    sentence = _STATEMENTS.get(name, f"The property {name} holds.")
    return f"{sentence} This is claimed for the family {family}." if family else sentence
