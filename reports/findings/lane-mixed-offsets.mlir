// RUN: mlir-opt-22 %s --xegpu-subgroup-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: %dst[0, 0] is left alone
// ACTUAL: %dst[0, 0] = 3.65625
// CLASS: wrong code from sound input, by xegpu-subgroup-distribute of LLVM 22.1.8
// CORNERS: run-time offsets
// WITNESS: %dst[0, 0] should be left alone, but lane 0 writes 3.65625
// The first op that diverges is xegpu.store_nd.
// 31 cells of %dst differ in this run.
// Before the run, the arguments hold small scrambled values (seed 1); %n = 1.
// ASSUMES: in a lane-level block op, lane l holds column l, then l + 16 and so on
#l0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<2x16xf32>, %n: index, %dst: memref<2x16xf32>) {
    %v0 = xegpu.create_nd_tdesc %src : memref<2x16xf32> -> !xegpu.tensor_desc<2x16xf32, #l0>
    %v1 = xegpu.load_nd %v0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<2x16xf32, #l0> -> vector<2x16xf32>
    %v2 = arith.constant 2 : index
    %v3 = arith.remui %n, %v2 : index
    %v4 = xegpu.create_nd_tdesc %dst : memref<2x16xf32> -> !xegpu.tensor_desc<2x16xf32, #l0>
    xegpu.store_nd %v1, %v4[0, %v3] <{layout = #l0}> : vector<2x16xf32>, !xegpu.tensor_desc<2x16xf32, #l0>
    gpu.return
  }
}
