// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=2 lanes=1
// EXPECTED: the kernel compiles
// ACTUAL: 'xegpu.store_nd' op Value shape [4] is not consistent with tensor descriptor '!xegpu.tensor_desc<2xf32>'
// CLASS: sound input refused, by xegpu-wg-to-sg-distribute of LLVM 22.1.8
#l0 = #xegpu.layout<sg_layout = [2], sg_data = [2]>
gpu.module @m {
  gpu.func @k(%dst: memref<4xf32>) {
    %v0 = arith.constant {layout_result_0 = #l0} dense<3.0> : vector<4xf32>
    %v1 = arith.negf %v0 {layout_result_0 = #l0} : vector<4xf32>
    %v2 = xegpu.create_nd_tdesc %dst : memref<4xf32> -> !xegpu.tensor_desc<4xf32, #l0>
    xegpu.store_nd %v1, %v2[0] <{layout = #l0}> : vector<4xf32>, !xegpu.tensor_desc<4xf32, #l0>
    gpu.return
  }
}
