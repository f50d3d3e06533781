// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=1 lanes=1
// EXPECTED: %dst[0, 0] = 6028
// ACTUAL: %dst[0, 0] = 1002
// CLASS: wrong code from sound input, by xegpu-wg-to-sg-distribute of LLVM 22.1.8
// CORNERS: rounds
// WITNESS: %dst[0, 0] should be 6028, but subgroup 0 writes 1002
// The first op that diverges is xegpu.dpas.
// The value should have come from %lhs[0, 2], %src[2, 0], %lhs[0, 3], %src[3, 0] and 4 more cells; it came from %lhs[0, 0], %src[0, 0], %lhs[0, 1], %src[1, 0].
// 4 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
#l0 = #xegpu.layout<sg_layout = [1, 1], sg_data = [2, 2]>
gpu.module @m {
  gpu.func @k(%lhs: memref<2x4xf16>, %src: memref<4x2xf16>, %dst: memref<2x2xf32>) {
    %v0 = xegpu.create_nd_tdesc %lhs : memref<2x4xf16> -> !xegpu.tensor_desc<2x4xf16, #l0>
    %v1 = xegpu.load_nd %v0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<2x4xf16, #l0> -> vector<2x4xf16>
    %v2 = xegpu.create_nd_tdesc %src : memref<4x2xf16> -> !xegpu.tensor_desc<4x2xf16, #l0>
    %v3 = xegpu.load_nd %v2[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<4x2xf16, #l0> -> vector<4x2xf16>
    %v4 = xegpu.dpas %v1, %v3 {layout_a = #l0, layout_b = #l0, layout_cd = #l0, layout_result_0 = #l0} : vector<2x4xf16>, vector<4x2xf16> -> vector<2x2xf32>
    %v5 = xegpu.create_nd_tdesc %dst : memref<2x2xf32> -> !xegpu.tensor_desc<2x2xf32, #l0>
    xegpu.store_nd %v4, %v5[0, 0] <{layout = #l0}> : vector<2x2xf32>, !xegpu.tensor_desc<2x2xf32, #l0>
    gpu.return
  }
}
