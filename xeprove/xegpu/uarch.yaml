# Facts from upstream's uArch tables of mid-2026. `block_instructions` and `surface` follow Khronos's
# cl_intel_subgroup_2d_block_io 1.1.0, and `products` its cl_intel_subgroup_matrix_multiply_accumulate.
pvc: &xe2
  subgroup_size: 16
  # A lane's share of a chunked access is made of units of this many bits.
  packing_bits: 32
  # The most elements that one lane moves for one offset.
  max_chunk: 16
  # The blocks into which the compiler cuts a tile, for each operation and element width: widths, then heights.
  blocks:
    load:
      4: [[32, 64], &any_height [1, 2, 4, 8, 16, 32]]
      8: [[16, 32], *any_height]
      16: [[16], *any_height]
      32: [[16], *any_height]
    packed-load:
      4: [[16], [64]]
      8: [[16], [32]]
      16: [[16], [16, 32]]
    transposed-load:
      4: [[64], [16, 32]]
      8: [[32], [16, 32]]
      16: [[16], [16, 32]]
      32: [[8], [16, 32]]
    store:
      8: &store [[16], [1, 2, 4, 8]]
      16: *store
      32: *store
    prefetch:
      8: [[32], *any_height]
      16: [[16], *any_height]
      32: [[16], *any_height]
  # The 2-D block instructions: operation, element width, block width, heights, and numbers of adjacent blocks.
  block_instructions:
    - [load, 8, 32, *any_height, [1, 2]]
    - [load, 8, 16, [8, 16, 32], [4]]
    - [load, 16, 16, *any_height, [1, 2]]
    - [load, 32, 8, *any_height, [1, 2]]
    - [load, 32, 16, *any_height, [1]]
    - [packed-load, 4, 16, [64], [1, 2, 4]]
    - [packed-load, 8, 16, [32], [1, 2, 4]]
    - [packed-load, 16, 16, [16, 32], [1, 2]]
    - [transposed-load, 32, 8, [16, 32], [1]]
    - [store, 8, 16, &store_height [1, 2, 4, 8], [1]]
    - [store, 8, 32, *store_height, [1]]
    - [store, 16, 16, *store_height, [1]]
    - [store, 32, 16, *store_height, [1]]
    - [prefetch, 8, 32, *any_height, [1, 2]]
    - [prefetch, 8, 16, [8, 16, 32], [4]]
    - [prefetch, 8, 16, [32], [1, 2]]
    - [prefetch, 16, 16, *any_height, [1, 2]]
    - [prefetch, 32, 8, *any_height, [1, 2]]
    - [prefetch, 32, 16, *any_height, [1]]
  # What those instructions demand of the memory, in bytes. `max_extent` bounds the rows too.
  surface:
    base_alignment: 64
    min_width: 64
    max_extent: 16777216
    width_alignment: 4
    pitch_alignment: 16
    column_alignment: 4
  # The dpas instructions: the types of A and B, those of the accumulator, each M, and K. N is the subgroup size.
  products:
    - &f16 [[f16], [f16, f32], &any_m [1, 2, 4, 8], 16]
    - &bf16 [[bf16], [bf16, f32], *any_m, 16]
    - &tf32 [[tf32], [f32], *any_m, 8]
    - &i8 [[i8], [i32], *any_m, 32]
    - &i4 [[i4], [i32], *any_m, 64]
    - &i2 [[i2], [i32], *any_m, 64]
  # The same for dpas_mx.
  scaled_products: []
  shared_memory_kib: 512
bmg:
  <<: *xe2
  shared_memory_kib: 256
cri:
  <<: *xe2
  products:
    - *f16
    - *bf16
    - *tf32
    - *i8
    - *i4
    - *i2
    - &f8 [[f8E4M3FN, f8E5M2], [bf16, f32], [8], 32]
    - &f4 [[f4E2M1FN], [bf16, f32], [8], 64]
  scaled_products: [*f8, *f4]
  # Upstream marks this figure as a placeholder.
  shared_memory_kib: 256
