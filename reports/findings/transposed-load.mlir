// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=1 lanes=1
// EXPECTED: %dst[0, 1] = 2
// ACTUAL: %dst[0, 1] = 1
// CLASS: wrong code from sound input, by xegpu-wg-to-sg-distribute of LLVM 22.1.8
// CORNERS: transposed load
// WITNESS: %dst[0, 1] should be 2, but subgroup 0 writes 1
// The first op that diverges is xegpu.load_nd.
// The value should have come from %src[1, 0]; it came from %src[0, 1].
// 2 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
#l0 = #xegpu.layout<sg_layout = [1, 1], sg_data = [2, 2]>
gpu.module @m {
  gpu.func @k(%src: memref<2x2xf32>, %dst: memref<2x2xf32>) {
    %v0 = xegpu.create_nd_tdesc %src : memref<2x2xf32> -> !xegpu.tensor_desc<2x2xf32, #l0>
    %v1 = xegpu.load_nd %v0[0, 0] <{layout = #l0, transpose = array<i64: 1, 0>}> : !xegpu.tensor_desc<2x2xf32, #l0> -> vector<2x2xf32>
    %v2 = xegpu.create_nd_tdesc %dst : memref<2x2xf32> -> !xegpu.tensor_desc<2x2xf32, #l0>
    xegpu.store_nd %v1, %v2[0, 0] <{layout = #l0}> : vector<2x2xf32>, !xegpu.tensor_desc<2x2xf32, #l0>
    gpu.return
  }
}
