// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=4 lanes=1
// With no offsets anywhere, no subgroup offset is added. Assumes absent offsets mean zero.
// Before the run, buffer argument j holds 1000*j + its flat index.
// WITNESS (LLVM 22.1.8): dst[0, 2] expected 2, sg1 writes 0. 12 cells differ in all.
#a = #xegpu.layout<sg_layout = [2, 2], sg_data = [2, 2]>
gpu.module @m {
  gpu.func @k(%src: memref<8x8xf32>, %dst: memref<4x4xf32>) {
    %t = xegpu.create_nd_tdesc %src : memref<8x8xf32> -> !xegpu.tensor_desc<4x4xf32, #a>
    %v = xegpu.load_nd %t <{layout = #a}> : !xegpu.tensor_desc<4x4xf32, #a> -> vector<4x4xf32>
    %tdst = xegpu.create_nd_tdesc %dst : memref<4x4xf32> -> !xegpu.tensor_desc<4x4xf32, #a>
    xegpu.store_nd %v, %tdst[0, 0] <{layout = #a}> : vector<4x4xf32>, !xegpu.tensor_desc<4x4xf32, #a>
    gpu.return
  }
}
