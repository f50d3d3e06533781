# One check of each kind that commit 9dac655 had.
version: 1
rules: rules.py
checks:
  - name: sliced
    shape: [64]
    layout: {slice: {sg_layout: [4, 2], sg_data: [16, 8]}, dims: [1]}
  - shape: 12
    layout: '#xegpu.layout<sg_layout = [3], sg_data = [8]>'
  - name: two-orders
    kind: equivalent
    shape: 4x4
    layout: {sg_layout: [2, 2], sg_data: [2, 2]}
    other: {sg_layout: [2, 2], sg_data: [2, 2], order: [0, 1]}
    expect: {same-owners: refuted}
  - name: gather
    kind: scatter
    element: f32
    offsets: 16
    layout: {lane_layout: [16], lane_data: [1]}
  - name: batch
    kind: descriptor
    element: f32
    sizes: [4, 32, 64]
    tile: [8, 16]
    target: pvc
  - name: every-other-row
    kind: fold
    sizes: [8, 16]
    view: {subview: {sizes: [4, 16], steps: [2, 1]}}
    access: {op: vector.load, shape: [2, 16]}
