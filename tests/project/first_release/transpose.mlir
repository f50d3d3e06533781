// RUN: mlir-opt %s --xegpu-wg-to-sg-distribute
// Each subgroup holds 2x2 rounds. LLVM 22.1 transposes each tile, but not the list of rounds.
#a = #xegpu.layout<sg_layout = [2, 2], sg_data = [1, 1], order = [1, 0]>
#b = #xegpu.layout<sg_layout = [2, 2], sg_data = [1, 1], order = [0, 1]>
gpu.module @m {
  gpu.func @transpose(%src: memref<4x4xf32>, %dst: memref<4x4xf32>) {
    %from = xegpu.create_nd_tdesc %src : memref<4x4xf32> -> !xegpu.tensor_desc<4x4xf32, #a>
    %v = xegpu.load_nd %from[0, 0] <{layout = #a}> : !xegpu.tensor_desc<4x4xf32, #a> -> vector<4x4xf32>
    %t = vector.transpose %v, [1, 0] {layout_result_0 = #b} : vector<4x4xf32> to vector<4x4xf32>
    %to = xegpu.create_nd_tdesc %dst : memref<4x4xf32> -> !xegpu.tensor_desc<4x4xf32, #b>
    xegpu.store_nd %t, %to[0, 0] <{layout = #b}> : vector<4x4xf32>, !xegpu.tensor_desc<4x4xf32, #b>
    gpu.return
  }
}
