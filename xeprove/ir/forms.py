"""The ways in which LLVM's releases spell the same ops. `toolchain.release` has the value for each."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class OpForms:
    # `create_nd_tdesc` takes offsets, and `update_nd_offset`, `create_tdesc` and `update_offset` exist.
    has_moving_descriptors: bool
    # Gathers and scatters take `chunk_size`.
    has_chunk_size: bool
    # `gpu.barrier` has a `scope`.
    has_barrier_scope: bool
    # Enum attributes are written `#gpu.dim<x>`, and not `#gpu<dim x>`.
    has_dotted_enums: bool
    # The passes recompute `layout_result_N` and `layout_operand_N`, so only anchor ops carry layouts.
    has_anchor_layouts_only: bool
