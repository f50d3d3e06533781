"""The meaning of each op, by dialect."""

from xeprove.semantics.dialects import (  # noqa: F401 (importing a module registers its ops)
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
