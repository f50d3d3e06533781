// RUN: mlir-opt-24 %s --xegpu-sg-to-lane-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: %dst[0] = 0
// ACTUAL: %dst[0] = 1
// CLASS: wrong code from valid input, by xegpu-sg-to-lane-distribute of LLVM 24.0.0
// FEATURES: change of layout, lanes in two dims, order, slice
// WITNESS: %dst[0] should be 0, but lane 4 writes 1
// The first op that diverges is xegpu.convert_layout.
// The value should have come from %src[0]; it came from %src[1], %src[0].
// 4 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: a mem_desc starts at the first element of its memref, and without a mem_layout it is row-major
#l0 = #xegpu.layout<lane_layout = [4, 4], lane_data = [1, 1], order = [0, 1]>
#l1 = #xegpu.layout<lane_layout = [4, 4], lane_data = [1, 1]>
#l2 = #xegpu.slice<#l0, dims = [0]>
#l3 = #xegpu.slice<#l1, dims = [0]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: !xegpu.mem_desc<4xf32>, %dst: !xegpu.mem_desc<4xf32>) {
    %c0 = arith.constant 0 : index
    %0 = xegpu.load_matrix %src[%c0] <{layout = #l2}> : !xegpu.mem_desc<4xf32>, index -> vector<4xf32>
    %1 = xegpu.convert_layout %0 <{input_layout = #l2, target_layout = #l3}> : vector<4xf32>
    xegpu.store_matrix %1, %dst[%c0] <{layout = #l3}> : vector<4xf32>, !xegpu.mem_desc<4xf32>, index
    gpu.return
  }
}
