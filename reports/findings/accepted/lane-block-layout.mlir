// RUN: mlir-opt-22 %s --xegpu-subgroup-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: %dst[0] = 65536
// ACTUAL: %dst[0] = 1048576
// CLASS: bad input accepted, by xegpu-subgroup-distribute of LLVM 22.1.8
// FLAW: the input has a lane layout that no block instruction has
// CORNERS: lane_data above 1
// WITNESS: %dst[0] should be 65536, but lane 0 writes 1048576
// The first op that diverges is xegpu.load_nd.
// The value should have come from %src[1], %src[0]; it came from %src[16], %src[0].
// 16 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: in a lane-level block op, lane l holds column l, then l + 16 and so on
#l0 = #xegpu.layout<lane_layout = [16], lane_data = [2]>
#l1 = #xegpu.layout<lane_layout = [16], lane_data = [1]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<32xi16>, %dst: memref<16xi32>) {
    %v0 = xegpu.create_nd_tdesc %src : memref<32xi16> -> !xegpu.tensor_desc<32xi16, #l0>
    %v1 = xegpu.load_nd %v0[0] <{layout = #l0}> : !xegpu.tensor_desc<32xi16, #l0> -> vector<32xi16>
    %v2 = vector.bitcast %v1 {layout_result_0 = #l1} : vector<32xi16> to vector<16xi32>
    %v3 = xegpu.create_nd_tdesc %dst : memref<16xi32> -> !xegpu.tensor_desc<16xi32, #l1>
    xegpu.store_nd %v2, %v3[0] <{layout = #l1}> : vector<16xi32>, !xegpu.tensor_desc<16xi32, #l1>
    gpu.return
  }
}
