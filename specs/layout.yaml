# The layouts of a 256x256x32 GEMM step on 32 subgroups of 16 lanes, and a few that go wrong.
# Every property must be proved, unless `expect` names another verdict.
version: 1
checks:
  - name: accumulator
    shape: vector<256x256xf32>
    layout: '#xegpu.layout<sg_layout = [8, 4], sg_data = [32, 64], inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1]>'
    exclusive: true

  # Four subgroups share each tile of A, and eight each tile of B.
  - name: operand-a
    shape: 256x32
    layout: {sg_layout: [8, 4], sg_data: [32, 32], inst_data: [8, 16]}
  - name: operand-b
    shape: 32x256
    layout: {sg_layout: [8, 4], sg_data: [32, 64], inst_data: [16, 16], lane_layout: [1, 16], lane_data: [2, 1]}

  - name: row-sums
    shape: [256]
    layout: {slice: {sg_layout: [8, 4], sg_data: [32, 64]}, dims: [1]}

  - name: column-major-rounds
    shape: [4096, 4096]
    layout: {sg_layout: [4, 8], sg_data: [16, 32], order: [0, 1]}

  - name: any-multiple-of-a-tile
    params: [m, n]
    assume: ["n % 16 == 0"]
    shape: [8 * m, n]
    layout: {lane_layout: [1, 16], lane_data: [1, 1]}

  - name: packing-keeps-the-columns
    kind: equivalent
    shape: 16x16
    layout: {lane_layout: [1, 16], lane_data: [1, 1]}
    other: {lane_layout: [1, 16], lane_data: [2, 1]}

  - name: tile-overruns-the-shape
    shape: [12]
    layout: {sg_layout: [3], sg_data: [8]}
    expect: {accepted: refuted, in-bounds: refuted, non-overlap: refuted}
