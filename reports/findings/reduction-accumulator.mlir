// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=1 lanes=1
// EXPECTED: %dst[2] = 1011
// ACTUAL: %dst[2] = 1009
// CLASS: wrong code from sound input, by xegpu-wg-to-sg-distribute of LLVM 22.1.8
// CORNERS: rounds
// WITNESS: %dst[2] should be 1011, but subgroup 0, in round 1, writes 1009
// The first op that diverges is vector.multi_reduction.
// The value should have come from %acc[2], %src[2, 0], %src[2, 1]; it came from %acc[0], %src[2, 0], %src[2, 1].
// 2 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
#l0 = #xegpu.layout<sg_layout = [1, 1], sg_data = [2, 2]>
#l1 = #xegpu.layout<sg_layout = [1], sg_data = [2]>
#l2 = #xegpu.slice<#xegpu.layout<sg_layout = [1, 1], sg_data = [2, 2]>, dims = [1]>
gpu.module @m {
  gpu.func @k(%src: memref<4x2xf32>, %acc: memref<4xf32>, %dst: memref<4xf32>) {
    %v0 = xegpu.create_nd_tdesc %src : memref<4x2xf32> -> !xegpu.tensor_desc<4x2xf32, #l0>
    %v1 = xegpu.load_nd %v0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<4x2xf32, #l0> -> vector<4x2xf32>
    %v2 = xegpu.create_nd_tdesc %acc : memref<4xf32> -> !xegpu.tensor_desc<4xf32, #l1>
    %v3 = xegpu.load_nd %v2[0] <{layout = #l1}> : !xegpu.tensor_desc<4xf32, #l1> -> vector<4xf32>
    %v4 = vector.multi_reduction <add>, %v1, %v3 {layout_result_0 = #l2} [1] : vector<4x2xf32> to vector<4xf32>
    %v5 = xegpu.create_nd_tdesc %dst : memref<4xf32> -> !xegpu.tensor_desc<4xf32, #l1>
    xegpu.store_nd %v4, %v5[0] <{layout = #l1}> : vector<4xf32>, !xegpu.tensor_desc<4xf32, #l1>
    gpu.return
  }
}
