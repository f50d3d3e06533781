// RUN: mlir-opt-24 %s --xegpu-sg-to-lane-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: %dst[0, 1] = 1
// ACTUAL: %dst[0, 1] = 8
// CLASS: invalid input accepted, by xegpu-sg-to-lane-distribute of LLVM 24.0.0
// INVALID: the input has a block store whose lanes lie along a column
// WITNESS: %dst[0, 1] should be 1, but lane 1 writes 8
// The first op that diverges is xegpu.store_nd.
// The value should have come from %src[0, 1]; it came from %src[1, 0].
// 126 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
// ASSUMES: lane-level block ops and matrix products spread their tiles as Intel's hardware does: each lane holds neighbouring columns of every row, or neighbouring rows if the load transposes
#l0 = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<16x8xf32>, %dst: memref<16x8xf32>) {
    %0 = xegpu.create_nd_tdesc %src : memref<16x8xf32> -> !xegpu.tensor_desc<16x8xf32, #l0>
    %1 = xegpu.load_nd %0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<16x8xf32, #l0> -> vector<16x8xf32>
    %2 = xegpu.create_nd_tdesc %dst : memref<16x8xf32> -> !xegpu.tensor_desc<16x8xf32, #l0>
    xegpu.store_nd %1, %2[0, 0] <{layout = #l0}> : vector<16x8xf32>, !xegpu.tensor_desc<16x8xf32, #l0>
    gpu.return
  }
}
