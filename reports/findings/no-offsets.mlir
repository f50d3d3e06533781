// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=2 lanes=1
// EXPECTED: %dst[0, 0] = 0
// ACTUAL: %dst[0, 0] = 4
// CLASS: wrong code from sound input, by xegpu-wg-to-sg-distribute of LLVM 22.1.8
// CORNERS: no offsets
// WITNESS: %dst[0, 0] should be 0, but subgroup 1 writes 4
// The first op that diverges is xegpu.store_nd.
// The value should have come from %src[0, 0]; it came from %src[2, 0].
// 8 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: absent offsets are 0
#l0 = #xegpu.layout<sg_layout = [2, 1], sg_data = [2, 2]>
gpu.module @m {
  gpu.func @k(%src: memref<4x2xf32>, %dst: memref<4x2xf32>) {
    %v0 = xegpu.create_nd_tdesc %src : memref<4x2xf32> -> !xegpu.tensor_desc<4x2xf32, #l0>
    %v1 = xegpu.load_nd %v0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<4x2xf32, #l0> -> vector<4x2xf32>
    %v2 = xegpu.create_nd_tdesc %dst : memref<4x2xf32> -> !xegpu.tensor_desc<4x2xf32, #l0>
    xegpu.store_nd %v1, %v2 <{layout = #l0}> : vector<4x2xf32>, !xegpu.tensor_desc<4x2xf32, #l0>
    gpu.return
  }
}
