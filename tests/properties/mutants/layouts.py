"""The layout oracle, in the form that the other groups' have."""

from functools import cache
from math import prod
from random import Random

from tests.properties.layout import agreement, oracle


@cache
def cases(max_rank, levels):
    names = {"subgroup": "sg_data", "instruction": "inst_data", "lane": "lane_data"}
    every = agreement.samples(max_rank, count=300)
    found = [each for each in every if levels == tuple(x for x in names if names[x] in each[0])]
    small = [(layout, shape) for layout, shape in found if prod(shape) <= 48]
    return Random(0).sample(small, min(len(small), 60))


def lost(rules, case):
    verdicts = oracle.verdicts(rules, *case) if oracle.accepted(rules, *case) else {}
    return {name for name, holds in verdicts.items() if not holds}


def of_counterexample(values):
    is_small = max(values["shape"], default=1) <= 4096
    return (agreement.as_dict(values["layout"]), values["shape"]) if is_small else None
