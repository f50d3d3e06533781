// RUN: mlir-opt-22 %s --xegpu-subgroup-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: %dst[0, 1] = 1
// ACTUAL: %dst[0, 1] = 16
// CLASS: wrong code from sound input, by xegpu-subgroup-distribute of LLVM 22.1.8
// CORNERS: rounds
// WITNESS: %dst[0, 1] should be 1, but lane 0 writes 16
// The first op that diverges is xegpu.store_matrix.
// The value should have come from %src[0, 1]; it came from %src[0, 16].
// 62 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: in a lane-level block op, lane l holds column l, then l + 16 and so on
#l0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<2x32xf32>, %dst: !xegpu.mem_desc<2x32xf32>) {
    %v0 = xegpu.create_nd_tdesc %src : memref<2x32xf32> -> !xegpu.tensor_desc<2x32xf32, #l0>
    %v1 = xegpu.load_nd %v0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<2x32xf32, #l0> -> vector<2x32xf32>
    %v2 = arith.constant 0 : index
    xegpu.store_matrix %v1, %dst[%v2, %v2] <{layout = #l0}> : vector<2x32xf32>, !xegpu.mem_desc<2x32xf32>, index, index
    gpu.return
  }
}
