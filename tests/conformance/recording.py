"""A compiler that answers from a file. `python -m tests.conformance.recording MLIR_OPT` records one anew."""

import json
import sys
from dataclasses import dataclass, field
from pathlib import Path

from xeprove.conformance.cases import conformance
from xeprove.conformance.probes import LOAD, LOAD_MATRIX, MASK, STEP, Case
from xeprove.rules.loader import load_rules
from xeprove.smt.solver import Prover
from xeprove.toolchain import opt
from xeprove.toolchain.release import release_of
from xeprove.xegpu.syntax import parse_layout

DATA = Path(__file__).parent / "data"


def case(fields, shape, sg_range=None, op=None, dims=None):
    layout = parse_layout(f"#xegpu.layout<{fields}>")
    return Case(layout if dims is None else layout.sliced(dims), shape, sg_range, op)


CASES = {
    "rounds": case("sg_layout = [2, 2], sg_data = [1, 1], order = [0, 1]", (4, 4), op=LOAD),
    "wrap": case("sg_layout = [4], sg_data = [8]", (16,)),
    "overrun": case("sg_layout = [3], sg_data = [8]", (12,)),
    "default-data": case("sg_layout = [2, 3]", (4, 6)),
    "three-levels": case(
        "sg_layout = [2, 1], sg_data = [4, 16], inst_data = [2, 16], "
        "lane_layout = [1, 16], lane_data = [1, 1]",
        (8, 16),
    ),
    "slice-1": case("sg_layout = [2, 3], sg_data = [2, 1]", (8,), dims=[1]),
    "slice-2": case("sg_layout = [2, 3, 2], sg_data = [1, 2, 1]", (2, 2), dims=[1]),
    "slice-3": case("sg_layout = [2, 3, 2, 2], sg_data = [1, 1, 2, 1]", (2, 4, 2), dims=[1]),
    "range": case("sg_layout = [2], sg_data = [4]", (8,), (3, 5)),
    "range-step": case("sg_layout = [2], sg_data = [4]", (8,), (3, 5), STEP),
    "range-mask": case("sg_layout = [2], sg_data = [4]", (8,), (3, 5), MASK),
    "range-too-long": case("sg_layout = [2], sg_data = [4]", (8,), (0, 3)),
    "lanes": case("lane_layout = [2, 8], lane_data = [1, 2], order = [0, 1]", (2, 16)),
    "lanes-1": case("lane_layout = [16], lane_data = [1]", (16,)),
    "lanes-3": case("lane_layout = [2, 1, 8], lane_data = [1, 1, 1], order = [0, 1, 2]", (2, 1, 8)),
    "lane-rounds": case("lane_layout = [1, 16], lane_data = [1, 1]", (1, 32)),
    "lane-slice": case("lane_layout = [2, 8], lane_data = [1, 1]", (8,), dims=[0]),
    "ragged": case("sg_layout = [2], sg_data = [4]", (12,)),
    "mask-with-instructions": case("sg_layout = [2], sg_data = [4], inst_data = [2]", (8,), op=MASK),
    "batches": case("inst_data = [1, 2, 4]", (2, 2, 4)),
    "batches-and-columns": case("inst_data = [2, 2, 4]", (4, 2, 8)),
}
# LLVM 22 has undefined behaviour on these, so only a mock compiler is given them.
ILL_FORMED = {
    "ragged-matrix": case("sg_layout = [2, 1], sg_data = [4, 1]", (12, 1), op=LOAD_MATRIX),
    "no-permutation": case("sg_layout = [2, 2], sg_data = [2, 2], order = [0, 0]", (4, 4)),
}


@dataclass
class Recorded:
    version: str
    outcomes: dict = field(default_factory=dict)
    live: opt.MlirOpt | None = None

    @property
    def release(self):
        return release_of(self.version)

    def run_many(self, texts, passes=(), generic=True):
        """A probe's first line names its passes. Only generic output is recorded."""
        if not generic:
            return [opt.Outcome(opt.Status.REFUSED) for _ in texts]
        for text, outcome in zip(texts, self.live.run_many(texts, passes)) if self.live else ():
            self.outcomes[text] = {
                "status": outcome.status.value,
                "output": outcome.output,
                "cause": outcome.cause,
            }
        found = [self.outcomes[text] for text in texts]
        return [opt.Outcome(**{**each, "status": opt.Status(each["status"])}) for each in found]


def replay(major=22):
    return Recorded(**json.loads((DATA / f"mlir-opt-{major}.json").read_text()))


def record(tool):
    recorded = Recorded(tool.version, live=tool)
    conformance(list(CASES.values()), load_rules("reference"), recorded, Prover())
    text = json.dumps({"version": recorded.version, "outcomes": recorded.outcomes}, indent=1)
    (DATA / f"mlir-opt-{tool.release.major}.json").write_text(text + "\n")


if __name__ == "__main__":
    record(opt.require(sys.argv[1]))
