// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=2 lanes=1
// EXPECTED: the kernel compiles
// ACTUAL: failed to legalize operation 'xegpu.load' that was explicitly marked illegal
// CLASS: sound input refused, by xegpu-wg-to-sg-distribute of LLVM 22.1.8
#l0 = #xegpu.layout<sg_layout = [2, 1], sg_data = [2, 2]>
gpu.module @m {
  gpu.func @k(%src: memref<8xf32>, %dst: memref<4x2xf32>) {
    %v0 = arith.constant {layout_result_0 = #l0} dense<[[0, 1], [2, 3], [4, 5], [6, 7]]> : vector<4x2xindex>
    %v1 = vector.constant_mask [4, 2] {layout_result_0 = #l0} : vector<4x2xi1>
    %v2 = xegpu.load %src[%v0], %v1 <{chunk_size = 1 : i64, layout = #l0}> {layout_result_0 = #l0} : memref<8xf32>, vector<4x2xindex>, vector<4x2xi1> -> vector<4x2xf32>
    %v3 = xegpu.create_nd_tdesc %dst : memref<4x2xf32> -> !xegpu.tensor_desc<4x2xf32, #l0>
    xegpu.store_nd %v2, %v3[0, 0] <{layout = #l0}> : vector<4x2xf32>, !xegpu.tensor_desc<4x2xf32, #l0>
    gpu.return
  }
}
