// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=1 lanes=1
// EXPECTED: the kernel compiles
// ACTUAL: failed to legalize operation 'xegpu.convert_layout' that was explicitly marked illegal
// CLASS: sound input refused, by xegpu-wg-to-sg-distribute of LLVM 22.1.8
// CORNERS: change of owners, rounds
#l0 = #xegpu.layout<sg_layout = [1], sg_data = [4]>
#l1 = #xegpu.layout<sg_layout = [1], sg_data = [2]>
gpu.module @m {
  gpu.func @k(%src: memref<4xf32>, %dst: memref<4xf32>) {
    %v0 = xegpu.create_nd_tdesc %src : memref<4xf32> -> !xegpu.tensor_desc<4xf32, #l0>
    %v1 = xegpu.load_nd %v0[0] <{layout = #l0}> : !xegpu.tensor_desc<4xf32, #l0> -> vector<4xf32>
    %v2 = xegpu.convert_layout %v1 <{input_layout = #l0, target_layout = #l1}> {layout_result_0 = #l1} : vector<4xf32>
    %v3 = xegpu.create_nd_tdesc %dst : memref<4xf32> -> !xegpu.tensor_desc<4xf32, #l1>
    xegpu.store_nd %v2, %v3[0] <{layout = #l1}> : vector<4xf32>, !xegpu.tensor_desc<4xf32, #l1>
    gpu.return
  }
}
