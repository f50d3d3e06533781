<?xml version="1.0" encoding="utf-8"?>
<testsuites name="xeprove" tests="27" failures="3" errors="0" time="0.0"><testsuite name="reports/inputs/layouts.yaml" tests="27" errors="0" failures="3" skipped="0" time="0.0"><testcase name="gemm-a: well-formed" classname="reports/inputs/layouts.yaml" time="0.0" /><testcase name="gemm-a: accepted" classname="reports/inputs/layouts.yaml" time="0.0" /><testcase name="gemm-a: defined" classname="reports/inputs/layouts.yaml" time="0.0" /><testcase name="gemm-a: order" classname="reports/inputs/layouts.yaml" time="0.0" /><testcase name="gemm-a: slice-flattening" classname="reports/inputs/layouts.yaml" time="0.0" /><testcase name="gemm-a: coverage" classname="reports/inputs/layouts.yaml" time="0.0" /><testcase name="gemm-a: in-bounds" classname="reports/inputs/layouts.yaml" time="0.0" /><testcase name="gemm-a: non-overlap" classname="reports/inputs/layouts.yaml" time="0.0" /><testcase name="gemm-a: static-equals-dynamic" classname="reports/inputs/layouts.yaml" time="0.0" /><testcase name="overrun: well-formed" classname="reports/inputs/layouts.yaml" time="0.0" /><testcase name="overrun: accepted" classname="reports/inputs/layouts.yaml" time="0.0" /><testcase name="overrun: defined" classname="reports/inputs/layouts.yaml" time="0.0" /><testcase name="overrun: order" classname="reports/inputs/layouts.yaml" time="0.0" /><testcase name="overrun: slice-flattening" classname="reports/inputs/layouts.yaml" time="0.0" /><testcase name="overrun: coverage" classname="reports/inputs/layouts.yaml" time="0.0" /><testcase name="overrun: in-bounds" classname="reports/inputs/layouts.yaml" time="0.0"><failure message="subgroup 1 holds [0, 8) x [24, 48), past the extent 36 of dimension 1" type="refuted">reports/inputs/layouts.yaml:9: in-bounds is refuted for 'overrun'
subgroup 1 holds [0, 8) x [24, 48), past the extent 36 of dimension 1
input: #xegpu.layout&lt;sg_layout = [4, 3], sg_data = [8, 24]&gt; on 32x36

dynamic path, subgroup 1
in reference/layout.py
24  place[dim] = id % grid[dim]
      1 % 3 = 1
25  id = id // grid[dim]
      1 // 3 = 0
24  place[dim] = id % grid[dim]
      0 % 4 = 0
25  id = id // grid[dim]
      0 // 4 = 0
71  local = [p * t for p, t in zip(place, tile)]
      0 * 8 = 0, 1 * 24 = 24
72  unit = [min(s, g * t) for s, g, t in zip(shape, grid, tile)]
      4 * 8 = 32, min(32, 32) = 32, 3 * 24 = 72, min(36, 72) = 36
74  yield [(b + x) % s for b, x, s in zip(base, local, shape)]
      0 + 0 = 0, 0 % 32 = 0, 0 + 24 = 24, 24 % 36 = 24

owners (subgroup ids)
         0-11 12-23 24-35 36-47
  0-7 :   0    0,2   1,2  *(1)*
 8-15 :   3    3,5   4,5   (4)
16-23 :   6    6,8   7,8   (7)
24-31 :   9    9,11 10,11  (10)
*n* marks the violation; (n) is past the end of the shape

scope: rules = llvm22; rank = 2; ids = (subgroup: 12)
method: Z3, then replayed on plain integers</failure></testcase><testcase name="overrun: non-overlap" classname="reports/inputs/layouts.yaml" time="0.0"><failure message="subgroup 0 holds [0, 8) x [0, 24) and subgroup 2 holds [0, 8) x [12, 36), which overlap at element (0, 12)" type="refuted">reports/inputs/layouts.yaml:9: non-overlap is refuted for 'overrun'
subgroup 0 holds [0, 8) x [0, 24) and subgroup 2 holds [0, 8) x [12, 36), which overlap at element (0, 12)
input: #xegpu.layout&lt;sg_layout = [4, 3], sg_data = [8, 24]&gt; on 32x36

dynamic path, subgroup 0                                   |  dynamic path, subgroup 2
in reference/layout.py                                     |  in reference/layout.py
24  place[dim] = id % grid[dim]                            |  24  place[dim] = id % grid[dim]
      0 % 3 = 0                                            |        2 % 3 = 2
25  id = id // grid[dim]                                   |  25  id = id // grid[dim]
      0 // 3 = 0                                           |        2 // 3 = 0
24  place[dim] = id % grid[dim]                            |  24  place[dim] = id % grid[dim]
      0 % 4 = 0                                            |        0 % 4 = 0
25  id = id // grid[dim]                                   |  25  id = id // grid[dim]
      0 // 4 = 0                                           |        0 // 4 = 0
71  local = [p * t for p, t in zip(place, tile)]           |  71  local = [p * t for p, t in zip(place, tile)]
      0 * 8 = 0, 0 * 24 = 0                                |        0 * 8 = 0, 2 * 24 = 48
72  unit = [min(s, g * t) for s, g, t in zip(shape, grid,  |  72  unit = [min(s, g * t) for s, g, t in zip(shape, grid,
    tile)]                                                 |      tile)]
      4 * 8 = 32, min(32, 32) = 32, 3 * 24 = 72, min(36,   |        4 * 8 = 32, min(32, 32) = 32, 3 * 24 = 72, min(36,
      72) = 36                                             |        72) = 36
74  yield [(b + x) % s for b, x, s in zip(base, local,     |  74  yield [(b + x) % s for b, x, s in zip(base, local,
    shape)]                                                |      shape)]
      0 + 0 = 0, 0 % 32 = 0, 0 % 36 = 0                    |        0 + 0 = 0, 0 % 32 = 0, 0 + 48 = 48, 48 % 36 = 12

owners (subgroup ids)
         0-11 12-23 24-35
  0-7 :   0   *0,2*  1,2
 8-15 :   3    3,5   4,5
16-23 :   6    6,8   7,8
24-31 :   9    9,11 10,11
*n* marks the violation

scope: rules = llvm22; rank = 2; ids = (subgroup: 12)
method: Z3, then replayed on plain integers</failure></testcase><testcase name="overrun: static-equals-dynamic" classname="reports/inputs/layouts.yaml" time="0.0" /><testcase name="inst-data: well-formed" classname="reports/inputs/layouts.yaml" time="0.0" /><testcase name="inst-data: accepted" classname="reports/inputs/layouts.yaml" time="0.0" /><testcase name="inst-data: defined" classname="reports/inputs/layouts.yaml" time="0.0" /><testcase name="inst-data: order" classname="reports/inputs/layouts.yaml" time="0.0" /><testcase name="inst-data: slice-flattening" classname="reports/inputs/layouts.yaml" time="0.0" /><testcase name="inst-data: coverage" classname="reports/inputs/layouts.yaml" time="0.0" /><testcase name="inst-data: in-bounds" classname="reports/inputs/layouts.yaml" time="0.0" /><testcase name="inst-data: non-overlap" classname="reports/inputs/layouts.yaml" time="0.0" /><testcase name="inst-data: static-equals-dynamic" classname="reports/inputs/layouts.yaml" time="0.0"><failure message="tile 1 of lane 0 starts at (0, 8) by the dynamic path, but nowhere by the static path" type="refuted">reports/inputs/layouts.yaml:16: static-equals-dynamic is refuted for 'inst-data'
tile 1 of lane 0 starts at (0, 8) by the dynamic path, but nowhere by the static path
input: #xegpu.layout&lt;inst_data = [2, 8], lane_layout = [2, 4], lane_data = [1, 2]&gt; on 4x16
the dynamic path gives (0, 0), (0, 8), (2, 0), (2, 8)
the static path gives (0, 0)

the dynamic path
in reference/layout.py
24  place[dim] = id % grid[dim]
      0 % 4 = 0
25  id = id // grid[dim]
      0 // 4 = 0
24  place[dim] = id % grid[dim]
      0 % 2 = 0
25  id = id // grid[dim]
      0 // 2 = 0
71  local = [p * t for p, t in zip(place, tile)]
      0 * 1 = 0, 0 * 2 = 0
72  unit = [min(s, g * t) for s, g, t in zip(shape, grid, tile)]
      2 * 1 = 2, min(4, 2) = 2, 4 * 2 = 8, min(16, 8) = 8
74  yield [(b + x) % s for b, x, s in zip(base, local, shape)]
      0 + 0 = 0, 0 % 4 = 0, 8 + 0 = 8, 8 % 16 = 8

the dynamic path (lane ids)                          |  the static path (lane ids)
     0-1   2-3   4-5   6-7   8-9  10-11 12-13 14-15  |       0-1   2-3   4-5   6-7   8-9  10-11 12-13 14-15
0 :   0     1     2     3    *0*    1     2     3    |  0 :  0-7    .     .     .    *.*    .     .     .
1 :   4     5     6     7     4     5     6     7    |  1 :   .     .     .     .     .     .     .     .
2 :   0     1     2     3     0     1     2     3    |  2 :   .     .     .     .     .     .     .     .
3 :   4     5     6     7     4     5     6     7    |  3 :   .     .     .     .     .     .     .     .
*n* marks the violation; . has no owner

scope: rules = llvm23-dev; rank = 2; ids = (lane: 8)
method: Z3, then replayed on plain integers</failure></testcase></testsuite></testsuites>
