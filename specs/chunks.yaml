# Chunks of scattered accesses: ownership, 32-bit packing and total size. See docs/check.md.
checks:
  # Both lane_data values that the review of llvm-project PR 127920 weighed are right for f16.
  - &f16
    name: lane-data-is-32-bits
    kind: scatter
    element: f16
    offsets: 16
    chunk_size: 8
    layout: {lane_layout: [16, 1], lane_data: [1, 2]}
  - <<: *f16
    name: lane-data-is-the-chunk
    layout: {lane_layout: [16, 1], lane_data: [1, 8]}
  - <<: *f16
    name: lane-data-in-between
    layout: {lane_layout: [16, 1], lane_data: [1, 4]}

  # The XeGPU RFC lists these two chunk sizes for f16, and also a limit of 512 bytes.
  - {<<: *f16, name: documented-chunk-of-32, chunk_size: 32, expect: {total-size: refuted}}
  - {<<: *f16, name: documented-chunk-of-64, chunk_size: 64, expect: {total-size: refuted}}
  - {<<: *f16, name: chunk-of-64-with-no-limit, chunk_size: 64, max_bytes: null}

  - name: three-bytes-to-a-lane
    kind: scatter
    element: i8
    offsets: 16
    chunk_size: 3
    layout: {lane_layout: [16, 1], lane_data: [1, 3]}
    expect: {chunk-packing: refuted}
  - name: chunk-across-two-lanes
    kind: scatter
    element: f32
    offsets: 16
    chunk_size: 4
    layout: {lane_layout: [8, 2], lane_data: [1, 1]}
    expect: {chunk-ownership: refuted, lane-equivalence: refuted}
  - name: any-whole-number-of-words
    kind: scatter
    target: bmg
    params: [words]
    assume: ["words <= 8"]
    element: i4
    offsets: 16
    chunk_size: 8 * words
    layout: {lane_layout: [16, 1], lane_data: [1, 8]}
