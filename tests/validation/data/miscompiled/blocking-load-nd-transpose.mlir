// RUN: mlir-opt-22 %s --xegpu-blocking
// IDS: subgroups=1 lanes=1
// Each instruction tile is transposed but is put back at its untransposed position.
// Before the run, buffer argument j holds 1000*j + its flat index.
// WITNESS (LLVM 22.1.8): dst[0, 8] expected 128, sg0 writes 8. 128 cells differ in all.
#a = #xegpu.layout<inst_data = [8, 8]>
gpu.module @m {
  gpu.func @k(%src: memref<16x16xf32>, %dst: memref<16x16xf32>) {
    %tv = xegpu.create_nd_tdesc %src : memref<16x16xf32> -> !xegpu.tensor_desc<16x16xf32, #a>
    %v = xegpu.load_nd %tv[0, 0] <{layout = #a, transpose = array<i64: 1, 0>}> : !xegpu.tensor_desc<16x16xf32, #a> -> vector<16x16xf32>
    %tdst = xegpu.create_nd_tdesc %dst : memref<16x16xf32> -> !xegpu.tensor_desc<16x16xf32, #a>
    xegpu.store_nd %v, %tdst[0, 0] <{layout = #a}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #a>
    gpu.return
  }
}
