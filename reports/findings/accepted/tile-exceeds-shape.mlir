// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=2 lanes=1
// EXPECTED: %dst[3] is left alone
// ACTUAL: %dst[3] = 0
// CLASS: bad input accepted, by xegpu-wg-to-sg-distribute of LLVM 22.1.8
// FLAW: the input has a tile that is larger than its shape
// CORNERS: offsets, wrap-around
// WITNESS: %dst[3] should be left alone, but subgroup 1 writes 0
// The first op that diverges is xegpu.load_nd.
// 2 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
#l0 = #xegpu.layout<sg_layout = [2], sg_data = [4]>
gpu.module @m {
  gpu.func @k(%src: memref<2xf32>, %dst: memref<6xf32>) {
    %v0 = xegpu.create_nd_tdesc %src : memref<2xf32> -> !xegpu.tensor_desc<2xf32, #l0>
    %v1 = xegpu.load_nd %v0[0] <{layout = #l0}> : !xegpu.tensor_desc<2xf32, #l0> -> vector<2xf32>
    %v2 = xegpu.create_nd_tdesc %dst : memref<6xf32> -> !xegpu.tensor_desc<2xf32, #l0>
    xegpu.store_nd %v1, %v2[1] <{layout = #l0}> : vector<2xf32>, !xegpu.tensor_desc<2xf32, #l0>
    gpu.return
  }
}
