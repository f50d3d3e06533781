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
    # `gpu.func` has `kernel` as a property, and not `gpu.kernel` as an attribute.
    has_kernel_property: bool
    # `gpu.func` has its name as a property too.
    has_function_name_property: bool
    # A layout may leave out `sg_data` and `lane_data`.
    has_default_tiles: bool
    # Descriptors, matrices and `dpas` may have leading batch dimensions, and a matrix may have rank 1.
    has_batch_dims: bool
    # The layout in a descriptor's type may be a slice.
    has_sliced_descriptors: bool
    # Gathers and scatters take `contiguity`.
    has_contiguity: bool
    # A descriptor takes the sizes of a dynamically shaped memref from the memref, and not from operands.
    has_implicit_dynamic_sizes: bool
    # `multi_reduction` may give a scalar, on which `convert_layout` puts a layout.
    has_scalar_layouts: bool
    # A load with `array_length` may give its blocks one below another, in a vector of rank 2.
    has_stacked_arrays: bool
    # The verifier lets `vector.maskedload` and `maskedstore` have a last stride other than 1.
    has_strided_masked_accesses: bool
    # `dpas_mx` exists, with the 8-bit floats and the chip that it is for.
    has_scaled_dpas: bool
    # `lane_shuffle` exists.
    has_lane_shuffle: bool
