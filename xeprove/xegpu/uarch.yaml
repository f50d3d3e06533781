# Facts from upstream's uArch tables: IntelGpuXe2.h and IntelGpuXe3.h of mid-2026.
pvc: &xe2
  subgroup_size: 16
  # A lane's share of a chunked access is made of units of this many bits.
  packing_bits: 32
  # The most elements that one lane moves for one offset.
  max_chunk: 16
  # For each 2-D block operation and element width: the block's widths, then its heights.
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
bmg: *xe2
cri: *xe2
