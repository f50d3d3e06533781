// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=4 lanes=1
// Each tile is transposed but the 2x2 list of rounds keeps its source order.
// Before the run, buffer argument j holds 1000*j + its flat index.
// WITNESS (LLVM 22.1.8): dst[0, 2] expected 8, sg0 writes 2. 8 cells differ in all.
#a = #xegpu.layout<sg_layout = [2, 2], sg_data = [1, 1], order = [1, 0]>
#b = #xegpu.layout<sg_layout = [2, 2], sg_data = [1, 1], order = [0, 1]>
gpu.module @m {
  gpu.func @k(%src: memref<4x4xf32>, %dst: memref<4x4xf32>) {
    %tv = xegpu.create_nd_tdesc %src : memref<4x4xf32> -> !xegpu.tensor_desc<4x4xf32, #a>
    %v = xegpu.load_nd %tv[0, 0] <{layout = #a}> : !xegpu.tensor_desc<4x4xf32, #a> -> vector<4x4xf32>
    %r = vector.transpose %v, [1, 0] {layout_result_0 = #b} : vector<4x4xf32> to vector<4x4xf32>
    %tdst = xegpu.create_nd_tdesc %dst : memref<4x4xf32> -> !xegpu.tensor_desc<4x4xf32, #b>
    xegpu.store_nd %r, %tdst[0, 0] <{layout = #b}> : vector<4x4xf32>, !xegpu.tensor_desc<4x4xf32, #b>
    gpu.return
  }
}
