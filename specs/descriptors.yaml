# Block descriptors on memory of rank above 2. See docs/check.md.
# The first four hold under `reference`. Try --rules llvm22 and --rules llvm23-dev.
checks:
  - name: batch-of-matrices
    kind: descriptor
    element: f32
    sizes: [4, 32, 64]
    tile: [8, 16]
    op: load
    target: pvc
  - name: tile-taller-than-a-plane
    kind: descriptor
    element: f16
    sizes: [2, 4, 16]
    tile: [8, 16]
    offsets: [0, 0, 0]
  - name: gap-between-planes
    kind: descriptor
    element: f16
    sizes: [2, 8, 16]
    strides: [256, 16, 1]
    tile: [8, 16]
    offsets: [1, 0, 0]
  - name: any-batches-and-heads
    kind: descriptor
    params: [batches, heads, rows, pitch]
    assume: ["rows < 2**24", "64 <= pitch < 2**24"]
    element: bf16
    sizes: [batches, heads, rows, 64]
    strides: [heads * rows * pitch, rows * pitch, pitch, 1]
    tile: [16, 16]

  # No rule set can lower these.
  - name: every-other-column
    kind: descriptor
    element: f32
    sizes: [8, 16]
    strides: [32, 2]
    tile: [8, 16]
    expect: {address: refuted}
  - name: rows-of-two-gibibytes
    kind: descriptor
    element: f64
    sizes: [2, 268435456]
    tile: [1, 8]
    expect: {fits-i32: refuted}
