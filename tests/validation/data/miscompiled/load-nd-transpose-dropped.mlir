// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=1 lanes=1
// The transpose attribute of load_nd is absent from the output, even with a single subgroup.
// Before the run, buffer argument j holds 1000*j + its flat index.
// WITNESS (LLVM 22.1.8): dst[0, 1] expected 16, sg0 writes 1. 240 cells differ in all.
#a = #xegpu.layout<sg_layout = [1, 1], sg_data = [16, 16]>
gpu.module @m {
  gpu.func @k(%src: memref<16x16xf32>, %dst: memref<16x16xf32>) {
    %tv = xegpu.create_nd_tdesc %src : memref<16x16xf32> -> !xegpu.tensor_desc<16x16xf32, #a>
    %v = xegpu.load_nd %tv[0, 0] <{layout = #a, transpose = array<i64: 1, 0>}> : !xegpu.tensor_desc<16x16xf32, #a> -> vector<16x16xf32>
    %tdst = xegpu.create_nd_tdesc %dst : memref<16x16xf32> -> !xegpu.tensor_desc<16x16xf32, #a>
    xegpu.store_nd %v, %tdst[0, 0] <{layout = #a}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #a>
    gpu.return
  }
}
