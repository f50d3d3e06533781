"""What each supported release of LLVM calls its passes, and how it spells its ops.

This is the only module that looks at a version number.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from xeprove.ir.forms import OpForms
from xeprove.xegpu.level import Level


class Role(StrEnum):
    """What a pass does, whatever a release calls it."""

    PROPAGATION = "layout propagation"
    WORKGROUP = "workgroup distribution"
    BLOCKING = "blocking"
    PEEPHOLE = "peephole"
    LANE = "lane distribution"
    LINEARIZATION = "linearization"
    VIEW_FOLD = "view folding"
    DESCRIPTOR_FOLD = "descriptor view folding"
    FROM_VECTOR = "conversion from vector"
    TO_XEVM = "conversion to XeVM"


# The levels of the source and the target of a pass. Every other pass keeps the level that it is given.
LEVELS: Mapping[Role, tuple[Level, Level]] = {
    Role.WORKGROUP: (Level.WORKGROUP, Level.SUBGROUP),
    Role.LANE: (Level.SUBGROUP, Level.LANE),
}

_LAYOUT_KINDS = {Role.WORKGROUP: "subgroup", Role.BLOCKING: "inst", Role.PEEPHOLE: "lane", Role.LANE: "lane"}


@dataclass(frozen=True, kw_only=True, eq=False)
class Release:
    major: int
    # As it is named in messages.
    name: str
    # The shipped rule set that models it.
    rules: str
    # The rule set that `conform` compares it with, unless it is given another.
    conform_rules: str
    passes: Mapping[Role, str]
    # The pass that runs all of them. The compiler itself gives the list and its nesting.
    pipeline: str
    forms: OpForms
    # Whether its library computes coordinates without IR, as `conform --native` needs.
    has_static_path: bool
    # Whether a block access of rank 3 or more is lowered to one surface that has the rows of all planes.
    stacks_planes: bool = False
    # Whether a rank-reducing subview with no static outer stride keeps its first unit dimensions.
    drops_by_position: bool = False

    def role_of(self, name: str) -> Role | None:
        """The role of a pass that is given as `name` or `name=options`."""
        bare = name.lstrip("-").partition("=")[0]
        return next((role for role, known in self.passes.items() if known == bare), None)

    def propagation(self, consumer: Role) -> str:
        """The propagation pass, with the option that makes it assign the layouts that another pass reads."""
        return f"{self.passes[Role.PROPAGATION]}=layout-kind={_LAYOUT_KINDS[consumer]}"


_COMMON_PASSES = {
    Role.PROPAGATION: "xegpu-propagate-layout",
    Role.WORKGROUP: "xegpu-wg-to-sg-distribute",
    Role.BLOCKING: "xegpu-blocking",
    Role.LINEARIZATION: "xegpu-vector-linearize",
    Role.VIEW_FOLD: "fold-memref-alias-ops",
    Role.FROM_VECTOR: "convert-vector-to-xegpu",
    Role.TO_XEVM: "convert-xegpu-to-xevm",
}

LLVM_22 = Release(
    major=22,
    name="LLVM 22",
    rules="llvm22",
    conform_rules="reference",
    has_static_path=False,
    passes={
        **_COMMON_PASSES,
        Role.PEEPHOLE: "xegpu-optimize-block-loads",
        Role.LANE: "xegpu-subgroup-distribute",
        Role.DESCRIPTOR_FOLD: "xegpu-fold-alias-ops",
    },
    pipeline="gpu-lower-to-xevm-pipeline",
    forms=OpForms(
        has_moving_descriptors=True,
        has_chunk_size=True,
        has_barrier_scope=False,
        has_dotted_enums=False,
        has_anchor_layouts_only=False,
        has_kernel_property=False,
        has_function_name_property=False,
        has_default_tiles=True,
        has_batch_dims=False,
        has_sliced_descriptors=False,
        has_contiguity=False,
        has_implicit_dynamic_sizes=False,
        has_scalar_layouts=False,
        has_stacked_arrays=False,
        has_strided_masked_accesses=True,
        has_scaled_dpas=False,
        has_lane_shuffle=False,
    ),
)
LLVM_23 = replace(
    LLVM_22,
    major=23,
    name="LLVM 23",
    rules="llvm23",
    conform_rules="llvm23",
    has_static_path=True,
    drops_by_position=True,
    passes={
        **_COMMON_PASSES,
        Role.PEEPHOLE: "xegpu-optimize-peephole",
        Role.LANE: "xegpu-sg-to-lane-distribute",
    },
    forms=replace(
        LLVM_22.forms,
        has_moving_descriptors=False,
        has_barrier_scope=True,
        has_anchor_layouts_only=True,
        has_kernel_property=True,
        has_default_tiles=False,
        has_batch_dims=True,
        has_sliced_descriptors=True,
        has_contiguity=True,
        has_scalar_layouts=True,
        has_stacked_arrays=True,
        has_scaled_dpas=True,
    ),
)
MAIN = replace(
    LLVM_23,
    major=24,
    name="LLVM main",
    rules="llvm24-dev",
    conform_rules="llvm24-dev",
    stacks_planes=True,
    forms=replace(
        LLVM_23.forms,
        has_chunk_size=False,
        has_dotted_enums=True,
        has_function_name_property=True,
        has_implicit_dynamic_sizes=True,
        has_strided_masked_accesses=False,
        has_lane_shuffle=True,
    ),
)

RELEASES = (LLVM_22, LLVM_23, MAIN)


def _major(version: str) -> int | None:
    found = re.match(r"\d{1,4}", version)
    return int(found[0]) if found else None


def release_of(version: str) -> Release:
    """The release that a version such as "23.1.4" is treated as. An unknown version counts as main."""
    major = _major(version) or MAIN.major
    return next((release for release in RELEASES if major <= release.major), MAIN)


def version_note(version: str) -> str | None:
    """What to tell the user of a compiler that is not one of the supported releases."""
    release = release_of(version)
    if _major(version) == release.major:
        return None
    return f"mlir-opt {version} is not a release that xeprove knows, so it is treated as {release.name}"
