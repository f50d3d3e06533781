"""The meaning of each op, by dialect."""

from xeprove.semantics.dialects import (  # noqa: F401 (importing a module registers its ops)
    affine,
    arith,
    arith_float,
    builtin,
    gpu,
    llvm,
    matrix_products,
    memref,
    scf,
    sync,
    vector,
    vector_memory,
    warp,
    xegpu_block,
    xegpu_matrix,
    xegpu_scattered,
    xevm,
)
