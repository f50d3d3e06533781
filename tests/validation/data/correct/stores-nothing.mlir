// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// With no store to compare, each tile of an unused value is compared with its part of the whole.
#a = #xegpu.layout<sg_layout = [2, 2], sg_data = [2, 4]>
!t = !xegpu.tensor_desc<8x8xf32, #a>
gpu.module @m {
  gpu.func @unused_value(%src: memref<8x8xf32>) {
    %t = xegpu.create_nd_tdesc %src : memref<8x8xf32> -> !t
    %v = xegpu.load_nd %t[0, 0] <{layout = #a}> : !t -> vector<8x8xf32>
    %w = math.exp %v {layout_result_0 = #a} : vector<8x8xf32>
    gpu.return
  }
  gpu.func @prefetch(%src: memref<8x8xf32>) {
    %t = xegpu.create_nd_tdesc %src : memref<8x8xf32> -> !t
    xegpu.prefetch_nd %t[0, 0] <{layout = #a}> : !t
    gpu.return
  }
}
