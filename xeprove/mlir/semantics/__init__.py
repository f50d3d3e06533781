"""The meaning of each op, by dialect. One meaning serves input and output, unknowns and numbers."""

from xeprove.mlir.semantics import (  # noqa: F401 (importing a module registers its ops)
    affine,
    arith,
    gpu,
    memref,
    scf,
    vector,
    vector_memory,
    warp,
    xegpu_block,
    xegpu_compute,
    xegpu_scattered,
)
