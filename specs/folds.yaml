# Folding a view into the access that uses it. See docs/check.md.
checks:
  - name: one-row-of-every-other
    kind: fold
    sizes: [8, 16]
    view: &every-other-row {subview: {sizes: [4, 16], steps: [2, 1]}}
    access: {op: vector.load, shape: [1, 16]}
  - name: two-rows-of-every-other
    kind: fold
    sizes: [8, 16]
    view: *every-other-row
    access: {op: vector.load, shape: [2, 16]}
    expect: {same-addresses: refuted}
  - name: column-of-every-other-row
    kind: fold
    sizes: [8, 16]
    view: *every-other-row
    access: {op: vector.transfer_read, shape: [4], permutation_map: "(d0, d1) -> (d0)", in_bounds: [true]}
    expect: {same-addresses: refuted}
  - name: gather-from-a-column
    kind: fold
    sizes: [8, 16]
    view: {subview: {offsets: [0, 3], sizes: [8, 1], drop: [1]}}
    access: {op: vector.gather}
    expect: {same-addresses: refuted}
  - name: window-loses-its-padding
    kind: fold
    sizes: [64]
    view: {subview: {offsets: [8], sizes: [20]}}
    access: {op: vector.transfer_read, shape: [16]}
    expect: {same-padding: refuted}
  - name: any-expansion-under-one-row
    kind: fold
    params: [rows, columns]
    assume: ["columns >= 8"]
    sizes: [rows * columns]
    view: {expand_shape: {groups: [[0, 1]], sizes: [rows, columns]}}
    access: {op: vector.store, shape: [1, 8]}
  - name: scalar-through-any-collapse
    kind: fold
    params: [a, b, c]
    sizes: [a, b, c]
    view: {collapse_shape: {groups: [[0, 1, 2]]}}
    access: {op: memref.load}
  - name: collapse-ending-in-a-unit-dimension
    kind: fold
    sizes: [3, 1, 8]
    strides: [32, 8, 1]
    view: {collapse_shape: {groups: [[0, 1], [2]]}}
    access: {op: vector.load, shape: [2, 8]}
    expect: {same-addresses: refuted}
