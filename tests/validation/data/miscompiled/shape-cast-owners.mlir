// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=4 lanes=1
// Source and result layouts give elements to different subgroups, but the cast is done locally.
// Before the run, buffer argument j holds 1000*j + its flat index.
// WITNESS (LLVM 22.1.8): dst[2] expected 2, sg0 writes 4. 8 cells differ in all.
#a = #xegpu.layout<sg_layout = [2, 2], sg_data = [2, 2]>
#b = #xegpu.layout<sg_layout = [4], sg_data = [4]>
gpu.module @m {
  gpu.func @k(%src: memref<4x4xf32>, %dst: memref<16xf32>) {
    %tv = xegpu.create_nd_tdesc %src : memref<4x4xf32> -> !xegpu.tensor_desc<4x4xf32, #a>
    %v = xegpu.load_nd %tv[0, 0] <{layout = #a}> : !xegpu.tensor_desc<4x4xf32, #a> -> vector<4x4xf32>
    %r = vector.shape_cast %v {layout_result_0 = #b} : vector<4x4xf32> to vector<16xf32>
    %tdst = xegpu.create_nd_tdesc %dst : memref<16xf32> -> !xegpu.tensor_desc<16xf32, #b>
    xegpu.store_nd %r, %tdst[0] <{layout = #b}> : vector<16xf32>, !xegpu.tensor_desc<16xf32, #b>
    gpu.return
  }
}
