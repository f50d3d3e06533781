// RUN: mlir-opt-22 %s --xegpu-blocking
// IDS: subgroups=1 lanes=1
// EXPECTED: %dst[0, 2] = 8
// ACTUAL: %dst[0, 2] = 2
// CLASS: wrong code from sound input, by xegpu-blocking of LLVM 22.1.8
// CORNERS: rounds, rounds in two dims, transposed load
// WITNESS: %dst[0, 2] should be 8, but the output, in round 1, writes 2
// The first op that diverges is xegpu.load_nd.
// The value should have come from %src[2, 0]; it came from %src[0, 2].
// 8 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
#l0 = #xegpu.layout<inst_data = [2, 2]>
gpu.module @m {
  gpu.func @k(%src: memref<4x4xf32>, %dst: memref<4x4xf32>) {
    %v0 = xegpu.create_nd_tdesc %src : memref<4x4xf32> -> !xegpu.tensor_desc<4x4xf32, #l0>
    %v1 = xegpu.load_nd %v0[0, 0] <{layout = #l0, transpose = array<i64: 1, 0>}> : !xegpu.tensor_desc<4x4xf32, #l0> -> vector<4x4xf32>
    %v2 = xegpu.create_nd_tdesc %dst : memref<4x4xf32> -> !xegpu.tensor_desc<4x4xf32, #l0>
    xegpu.store_nd %v1, %v2[0, 0] <{layout = #l0}> : vector<4x4xf32>, !xegpu.tensor_desc<4x4xf32, #l0>
    gpu.return
  }
}
