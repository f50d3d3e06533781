// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=2 lanes=1
// EXPECTED: the kernel compiles
// ACTUAL: failed to legalize operation 'arith.constant' that was explicitly marked illegal
// CLASS: sound input refused, by xegpu-wg-to-sg-distribute of LLVM 22.1.8
// CORNERS: rank 3, unit dim
#l0 = #xegpu.layout<sg_layout = [1, 1, 2], sg_data = [1, 2, 2]>
#l1 = #xegpu.layout<sg_layout = [1, 2], sg_data = [2, 2]>
gpu.module @m {
  gpu.func @k(%src: memref<8xf32>, %dst: memref<2x4xf32>) {
    %v0 = arith.constant {layout_result_0 = #l0} dense<[[[0, 1, 2, 3], [4, 5, 6, 7]]]> : vector<1x2x4xindex>
    %v1 = arith.constant 1 : index
    %v2 = arith.constant 2 : index
    %v3 = arith.constant 4 : index
    %v4 = vector.create_mask %v1, %v2, %v3 {layout_result_0 = #l0} : vector<1x2x4xi1>
    %v5 = xegpu.load %src[%v0], %v4 <{chunk_size = 1 : i64, layout = #l0}> {layout_result_0 = #l0} : memref<8xf32>, vector<1x2x4xindex>, vector<1x2x4xi1> -> vector<1x2x4xf32>
    %v6 = vector.shape_cast %v5 {layout_result_0 = #l1} : vector<1x2x4xf32> to vector<2x4xf32>
    %v7 = xegpu.create_nd_tdesc %dst : memref<2x4xf32> -> !xegpu.tensor_desc<2x4xf32, #l1>
    xegpu.store_nd %v6, %v7[0, 0] <{layout = #l1}> : vector<2x4xf32>, !xegpu.tensor_desc<2x4xf32, #l1>
    gpu.return
  }
}
