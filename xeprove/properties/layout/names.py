"""The layout properties, in the order they are reported, and what each one says."""

WELL_FORMED = "well-formed"
ACCEPTED = "accepted"
DEFINED = "defined"
ORDER = "order"
FLATTENING = "slice-flattening"
COVERAGE = "coverage"
IN_BOUNDS = "in-bounds"
NON_OVERLAP = "non-overlap"
SAME_PATHS = "static-equals-dynamic"

CLAIMS = {
    WELL_FORMED: "sizes are positive, ranks agree, and the order and slice dims are valid",
    ACCEPTED: "the rule set accepts the layout on this shape",
    DEFINED: "no divisor is zero, each unit divides its extent, and all arithmetic stays in [0, 2^63)",
    ORDER: "delinearize inverts linearization by order",
    FLATTENING: "flatten keeps the dimensions that slicing step by step keeps",
    COVERAGE: "every element is in some tile",
    IN_BOUNDS: "no tile leaves the shape",
    NON_OVERLAP: "tiles are identical or disjoint, and none is held too often",
    SAME_PATHS: "both paths give each id the same starts",
}
PROPERTIES = tuple(CLAIMS)

# These are claimed of every layout that is well-formed and accepted.
OF_ACCEPTED = PROPERTIES[2:]
# These are claimed only where `defined` holds.
OF_TILES = (COVERAGE, IN_BOUNDS, NON_OVERLAP, SAME_PATHS)
