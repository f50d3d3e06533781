# Faults of the shipped LLVM rule sets, for the worked reports.
rules: llvm22
checks:
  - name: gemm-a
    shape: 256x32
    layout: {sg_layout: [8, 4], sg_data: [32, 32]}

  # LLVM 22 accepts this, and the second column of subgroups runs past the edge.
  - name: overrun
    shape: 32x36
    layout: {sg_layout: [4, 3], sg_data: [8, 24]}
---
rules: llvm23-dev
checks:
  # The static path takes inst_data for the whole shape.
  - name: inst-data
    shape: 4x16
    layout: {inst_data: [2, 8], lane_layout: [2, 4], lane_data: [1, 2]}
