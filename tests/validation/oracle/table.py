"""The table of op meanings. A meaning takes the subgroup, the op and its operands, and gives its results."""

MEANINGS = {}


def means(*names):
    def register(meaning):
        MEANINGS.update(dict.fromkeys(names, meaning))
        return meaning

    return register


def grouped(op, operands):
    """The operands in the groups of `operandSegmentSizes`."""
    rest = iter(operands)
    return [[next(rest) for _ in group] for group in op.segments]
