"""Every assumption that a verdict of `validate` can print, besides the preconditions of the source's ops."""

from enum import StrEnum


class Assumption(StrEnum):
    # Memory.
    NO_ALIASING = (
        "distinct buffer arguments do not overlap, and no other workgroup writes the cells that this one uses"
    )
    DEFINED_ACCESSES = (
        "each access of the input has a defined address, within its buffer and any bounds that it promises"
    )
    ALIGNED_BUFFERS = "each memref starts at a multiple of the size of its elements"
    ANY_VIEW_START = "a memref.view may start at any byte, however wide its elements are"
    DEFAULT_SPACE = "a memref argument that names no address space lies in global memory"
    RAW_POINTERS = "an address that has no memref's address in it is an offset from an argument added into it"
    MEMREF_POINTERS = "each access of the input through the address of a memref stays within that memref"
    DISTINCT_CELLS = "distinct indices of a memref or descriptor with dynamic strides name distinct cells"
    OVERLAP = "where positions of one scattered store overlap, any of their values may remain"
    INDEXED_BASE = "the offsets of a scattered op index its memref, so they are multiplied by its stride"
    STRIDED_VECTORS = (
        "a vector access steps through memory by the strides of its memref, even past the end of a row"
    )
    VECTOR_BOUNDS = (
        "where the pass makes block accesses, each vector.load or vector.store of the input stays within the"
        " shape of its memref"
    )
    CONTIGUOUS_MATRIX = (
        "a mem_desc starts at the first element of its memref, and without a mem_layout it is row-major"
    )
    MATRIX_BOUNDS = "each access of the input to a mem_desc of rank 3 or more stays within its shape"
    ANY_ALIGNMENT = "an llvm.load or llvm.store that names no alignment needs none"
    ONE_UNSPECIFIED = (
        "where the input has unspecified elements, such as masked-off ones, all those that either program "
        "computes with hold one unknown value"
    )

    # Block accesses.
    PADDING = "outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0"
    SURFACE_LIMITS = (
        "no run-time size or pitch of a block access is negative, and its sizes, pitches and offsets, times"
        " the bytes of an element, are below 2^30 in magnitude, since the hardware takes 32-bit numbers"
    )
    WHOLE_WORDS = (
        "the run-time widths, pitches and column offsets of block accesses are multiples of 4 bytes, as the"
        " hardware requires"
    )
    ANY_ROW_ADDRESS = "an xevm.blockload or xevm.blockstore works at any address, however it is aligned"
    ANY_SURFACE = (
        "a 2-D block access works with any pointer, width and pitch; --target checks the hardware's limits"
    )

    # Floats.
    FLOATS = "a float op gives the same result whenever it has the same operands and flags"
    REORDERED = (
        "a reduction or matrix product of the input may combine its own operands in any order, and in "
        "another for each use of its result; the sign of a zero sum is ignored"
    )
    FAST_MATH = "an op of the input with fast-math flags may be computed in any way that they allow"
    EXACT_FAST_MATH = (
        "an op of the output with fast-math flags gives its exact result, such as x for x * 1.0, if the input"
        " has that op on the same operands"
    )
    FINITE_MATH = "an op with the fast-math flag nnan or ninf meets no NaN or infinity"
    NATIVE_MATH = (
        "where a math op of the input has the fast-math flag afn, the native function may stand for it"
    )
    NATIVE_POWER = "the base of a power that becomes native_powr is not negative"
    OPENCL_MATH = "an OpenCL math function computes what the math op of the same name does"
    EXPANDED_EXTREME = (
        "where the pass expands maximumf, minimumf, maxnumf or minnumf into comparisons, the sign of a zero"
        " result is ignored"
    )

    # Subgroups and lanes.
    RACE_FREE = "the subgroups of the input do not race"
    LANES_IN_STEP = "the lanes of a subgroup finish each op before any starts the next"
    SUBGROUP_SIZE = (
        "the op gpu.subgroup_size gives the number of lanes that the layouts or --lanes ask for, or else 16"
    )
    LINEAR_THREADS = "a workgroup is whole subgroups laid out along x, so thread x is subgroup * lanes + lane"
    LANE_BLOCKS = (
        "lane-level block ops and matrix products spread their tiles as Intel's hardware does: each lane "
        "holds neighbouring columns of every row, or neighbouring rows if the load transposes"
    )
    LANE_SCALES = (
        "in a lane-level dpas_mx, lane m holds the scales of row m of A, and lane n those of column n of B"
    )
    NARROW_SHUFFLE = (
        "a lane past the width of an xor shuffle reads its partner too, as it does after lowering, although"
        " the gpu dialect leaves its result unspecified"
    )
    LEFT_IN_WARP = "a warp region distributes a value as its layout says, or else to each lane in turn"
    LANE_ARGUMENT = "an argument that gpu.warp_execute_on_lane_0 takes as the lane's id is that id"

    # Control and indices.
    LOOPS_END = "every while loop of the input comes to an end"
    NO_AFFINE_OVERFLOW = "the affine expressions of the input do not overflow, as their lowering assumes"

    # Unit tests.
    OPAQUE_OPS = (
        "an op of an unknown dialect returns, has the same effect in both programs, and gives every thread "
        "the same results"
    )
    OPAQUE_BUFFERS = "memory that an op of an unknown dialect gives overlaps no other buffer"
    LEFTOVER_CASTS = (
        "a cast that the pass left between a value and its parts distributes as the value's layout says"
    )
    EARLIER_CASTS = (
        "a cast that an earlier pass left between a vector and its parts gives each lane one block, in "
        "row-major order"
    )
    MATRIX_ADDRESS = "a cast that the pass left from a mem_desc to an integer gives its address"
