# Scattered loads and stores, from a subgroup to its lanes. See docs/check.md.
checks:
  - name: one-offset-to-a-lane
    kind: scatter
    element: f32
    offsets: 16
    layout: {lane_layout: [16], lane_data: [1]}
  - name: any-number-of-rounds
    kind: scatter
    params: [rounds]
    element: bf16
    offsets: 32 * rounds
    max_bytes: null
    layout: {lane_layout: [16], lane_data: [2]}
  - name: subgroups-then-lanes
    kind: scatter
    element: f32
    offsets: 4x64
    layout: {sg_layout: [4, 2], sg_data: [1, 32], lane_layout: [1, 16], lane_data: [1, 1]}
  - name: mask-dealt-in-pairs
    kind: scatter
    element: f32
    offsets: 32
    layout: {lane_layout: [16], lane_data: [1]}
    mask_layout: {lane_layout: [16], lane_data: [2]}
    expect: {chunk-ownership: refuted, lane-equivalence: refuted}

  - &stores
    name: overlapping-chunks
    kind: scatter
    element: f32
    offsets: [0, 8, 9, 4]
    chunk_size: 2
    layout: {lane_layout: [4, 1], lane_data: [1, 1]}
    expect: {disjoint-stores: refuted}
  - <<: *stores
    name: overlap-masked-off
    mask: [1, 1, 0, 1]
    expect: {}
