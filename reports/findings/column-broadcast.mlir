// RUN: mlir-opt-22 %s --xegpu-propagate-layout --xegpu-subgroup-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: %dst[0, 1] = 0
// ACTUAL: %dst[0, 1] = 1
// CLASS: wrong code from sound input, by xegpu-subgroup-distribute of LLVM 22.1.8
// CORNERS: rounds, unit dim, wrap-around
// WITNESS: xegpu-subgroup-distribute: %dst[0, 1] should be 0, but lane 1 writes 1
// The first op that diverges is vector.broadcast.
// The value should have come from %src[0, 0]; it came from %src[1, 0].
// 480 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: in a lane-level block op, lane l holds column l, then l + 16 and so on
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<16x1xf32>, %dst: memref<16x32xf32>) {
    %v0 = xegpu.create_nd_tdesc %src : memref<16x1xf32> -> !xegpu.tensor_desc<16x1xf32>
    %v1 = xegpu.load_nd %v0[0, 0] : !xegpu.tensor_desc<16x1xf32> -> vector<16x1xf32>
    %v2 = vector.broadcast %v1 : vector<16x1xf32> to vector<16x32xf32>
    %v3 = xegpu.create_nd_tdesc %dst : memref<16x32xf32> -> !xegpu.tensor_desc<16x32xf32>
    xegpu.store_nd %v2, %v3[0, 0] : vector<16x32xf32>, !xegpu.tensor_desc<16x32xf32>
    gpu.return
  }
}
