// RUN: mlir-opt-24 %s --xegpu-sg-to-lane-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: %dst[0] = 1
// ACTUAL: %dst[0] = 16
// CLASS: invalid input accepted, by xegpu-sg-to-lane-distribute of LLVM 24.0.0
// INVALID: the input has a block with a lane_data that no instruction has
// FEATURES: lane_data above 1
// WITNESS: %dst[0] should be 1, but lane 0 writes 16
// The first op that diverges is xegpu.load_nd.
// The value should have come from %src[1], %src[0]; it came from %src[16], %src[0].
// 16 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
// ASSUMES: lane-level block ops and matrix products spread their tiles as Intel's hardware does: each lane holds neighbouring columns of every row, or neighbouring rows if the load transposes
#l0 = #xegpu.layout<lane_layout = [16], lane_data = [2]>
#l1 = #xegpu.layout<lane_layout = [16], lane_data = [1]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<32xf32>, %dst: memref<16xf32>) {
    %0 = xegpu.create_nd_tdesc %src : memref<32xf32> -> !xegpu.tensor_desc<32xf32, #l0>
    %1 = xegpu.load_nd %0[0] <{layout = #l0}> : !xegpu.tensor_desc<32xf32, #l0> -> vector<32xf32>
    %res1, %res2 = vector.deinterleave %1 : vector<32xf32> -> vector<16xf32>
    %2 = arith.subf %res2, %res1 : vector<16xf32>
    %3 = xegpu.create_nd_tdesc %dst : memref<16xf32> -> !xegpu.tensor_desc<16xf32, #l1>
    xegpu.store_nd %2, %3[0] <{layout = #l1}> : vector<16xf32>, !xegpu.tensor_desc<16xf32, #l1>
    gpu.return
  }
}
