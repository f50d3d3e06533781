// RUN: mlir-opt-24 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=1 lanes=1
// EXPECTED: %dst[0, 0] = 6028
// ACTUAL: %dst[0, 0] = 1002
// CLASS: wrong code from valid input, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// FEATURES: rounds
// WITNESS: %dst[0, 0] should be 6028, but subgroup 0 writes 1002
// The first op that diverges is xegpu.dpas.
// The value should have come from %lhs[0, 2], %src[2, 0], %lhs[0, 3], %src[3, 0] and 4 more cells; it came from %lhs[0, 0], %src[0, 0], %lhs[0, 1], %src[1, 0].
// 4 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
// ASSUMES: a reduction or matrix product of the input may combine its own operands in any order, and in another for each use of its result; the sign of a zero sum is ignored
#l0 = #xegpu.layout<sg_layout = [1, 1], sg_data = [2, 2]>
gpu.module @m {
  gpu.func @k(%lhs: memref<2x4xf16>, %src: memref<4x2xf16>, %dst: memref<2x2xf32>) {
    %0 = xegpu.create_nd_tdesc %lhs : memref<2x4xf16> -> !xegpu.tensor_desc<2x4xf16, #l0>
    %1 = xegpu.load_nd %0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<2x4xf16, #l0> -> vector<2x4xf16>
    %2 = xegpu.create_nd_tdesc %src : memref<4x2xf16> -> !xegpu.tensor_desc<4x2xf16, #l0>
    %3 = xegpu.load_nd %2[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<4x2xf16, #l0> -> vector<4x2xf16>
    %4 = xegpu.dpas %1, %3 <{layout_a = #l0, layout_b = #l0, layout_cd = #l0}> : vector<2x4xf16>, vector<4x2xf16> -> vector<2x2xf32>
    %5 = xegpu.create_nd_tdesc %dst : memref<2x2xf32> -> !xegpu.tensor_desc<2x2xf32, #l0>
    xegpu.store_nd %4, %5[0, 0] <{layout = #l0}> : vector<2x2xf32>, !xegpu.tensor_desc<2x2xf32, #l0>
    gpu.return
  }
}
