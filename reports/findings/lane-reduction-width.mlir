// RUN: mlir-opt-24 %s --xegpu-sg-to-lane-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: %dst[0, 0] = -499
// ACTUAL: %dst[0, 0] = undefined
// CLASS: wrong code from valid input, by xegpu-sg-to-lane-distribute of LLVM 24.0.0
// FEATURES: lane_data above 1, reduction across ids, several users, slice, stretched dim, unit dim, wrap-around
// WITNESS: %dst[0, 0] should be -499, but lane 0 writes an undefined value
// The first op that diverges is vector.multi_reduction.
// The value should have come from %src[0, 0], %src[0, 1], %src[0, 2], %src[0, 3] and 28 more cells; it came from %src[0, 0], %src[0, 1], %src[0, 2], %src[0, 3] and 28 more cells.
// 32 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
// ASSUMES: a reduction or matrix product of the input may combine its own operands in any order, and in another for each use of its result; the sign of a zero sum is ignored
// ASSUMES: lane-level block ops and matrix products spread their tiles as Intel's hardware does: each lane holds neighbouring columns of every row, or neighbouring rows if the load transposes
#l0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 2]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<1x32xf32>, %dst: memref<1x32xf32>) {
    %0 = xegpu.create_nd_tdesc %src : memref<1x32xf32> -> !xegpu.tensor_desc<1x32xf32, #l0>
    %1 = xegpu.load_nd %0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<1x32xf32, #l0> -> vector<1x32xf32>
    %cst = arith.constant dense<3.000000e+00> : vector<1xf32>
    %2 = vector.multi_reduction <add>, %1, %cst [1] : vector<1x32xf32> to vector<1xf32>
    %3 = vector.shape_cast %2 : vector<1xf32> to vector<1x1xf32>
    %4 = vector.broadcast %3 : vector<1x1xf32> to vector<1x32xf32>
    %5 = arith.subf %1, %4 : vector<1x32xf32>
    %6 = xegpu.create_nd_tdesc %dst : memref<1x32xf32> -> !xegpu.tensor_desc<1x32xf32, #l0>
    xegpu.store_nd %5, %6[0, 0] <{layout = #l0}> : vector<1x32xf32>, !xegpu.tensor_desc<1x32xf32, #l0>
    gpu.return
  }
}
