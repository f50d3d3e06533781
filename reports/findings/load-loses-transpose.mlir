// RUN: mlir-opt-24 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=1 lanes=1
// EXPECTED: %dst[0, 1] = 2
// ACTUAL: %dst[0, 1] = 1
// CLASS: wrong code from valid input, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// FEATURES: transposed load
// WITNESS: %dst[0, 1] should be 2, but subgroup 0 writes 1
// The first op that diverges is xegpu.load_nd.
// The value should have come from %src[1, 0]; it came from %src[0, 1].
// 2 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
#l0 = #xegpu.layout<sg_layout = [1, 1], sg_data = [2, 2]>
gpu.module @m {
  gpu.func @k(%src: memref<2x2xf32>, %dst: memref<2x2xf32>) {
    %0 = xegpu.create_nd_tdesc %src : memref<2x2xf32> -> !xegpu.tensor_desc<2x2xf32, #l0>
    %1 = xegpu.load_nd %0[0, 0] <{layout = #l0, transpose = array<i64: 1, 0>}> : !xegpu.tensor_desc<2x2xf32, #l0> -> vector<2x2xf32>
    %2 = xegpu.create_nd_tdesc %dst : memref<2x2xf32> -> !xegpu.tensor_desc<2x2xf32, #l0>
    xegpu.store_nd %1, %2[0, 0] <{layout = #l0}> : vector<2x2xf32>, !xegpu.tensor_desc<2x2xf32, #l0>
    gpu.return
  }
}
