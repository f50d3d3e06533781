// RUN: mlir-opt-24 %s --xegpu-propagate-layout=layout-kind=lane --xegpu-sg-to-lane-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: %dst[0] = 1120
// ACTUAL: %dst[0] = 1496
// CLASS: wrong code from valid input, by xegpu-sg-to-lane-distribute of LLVM 24.0.0
// WITNESS: %dst[0] should be 1120, but lane 0 writes 1496
// The first op that diverges is xegpu.load_nd.
// The value should have come from %acc[0], %src[0, 0], %src[0, 1], %src[0, 2] and 13 more cells; it came from %src[1, 0], %src[1, 1], %src[1, 2], %src[1, 3] and 29 more cells.
// 2 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
// ASSUMES: a mem_desc starts at the first element of its memref, and without a mem_layout it is row-major
// ASSUMES: a reduction or matrix product of the input may combine its own operands in any order, and in another for each use of its result; the sign of a zero sum is ignored
// ASSUMES: lane-level block ops and matrix products spread their tiles as Intel's hardware does: each lane holds neighbouring columns of every row, or neighbouring rows if the load transposes
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<2x16xf32>, %acc: !xegpu.mem_desc<2xf32>, %dst: !xegpu.mem_desc<2xf32>) {
    %0 = xegpu.create_nd_tdesc %src : memref<2x16xf32> -> !xegpu.tensor_desc<2x16xf32>
    %1 = xegpu.load_nd %0[0, 0] : !xegpu.tensor_desc<2x16xf32> -> vector<2x16xf32>
    %c0 = arith.constant 0 : index
    %2 = xegpu.load_matrix %acc[%c0] : !xegpu.mem_desc<2xf32>, index -> vector<2xf32>
    %3 = vector.multi_reduction <add>, %1, %2 [1] : vector<2x16xf32> to vector<2xf32>
    xegpu.store_matrix %3, %dst[%c0] : vector<2xf32>, !xegpu.mem_desc<2xf32>, index
    gpu.return
  }
}
