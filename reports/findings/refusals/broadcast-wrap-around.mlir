// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=3 lanes=1
// EXPECTED: the kernel compiles
// ACTUAL: failed to legalize operation 'vector.broadcast' that was explicitly marked illegal
// CLASS: sound input refused, by xegpu-wg-to-sg-distribute of LLVM 22.1.8
// CORNERS: unit dim, wrap-around
#l0 = #xegpu.layout<sg_layout = [3], sg_data = [1]>
#l1 = #xegpu.layout<sg_layout = [3], sg_data = [2]>
gpu.module @m {
  gpu.func @k(%src: memref<1xf32>, %dst: memref<2xf32>) {
    %v0 = xegpu.create_nd_tdesc %src : memref<1xf32> -> !xegpu.tensor_desc<1xf32, #l0>
    %v1 = xegpu.load_nd %v0[0] <{layout = #l0}> : !xegpu.tensor_desc<1xf32, #l0> -> vector<1xf32>
    %v2 = vector.broadcast %v1 {layout_result_0 = #l1} : vector<1xf32> to vector<2xf32>
    %v3 = vector.step {layout_result_0 = #l1} : vector<2xindex>
    %v4 = arith.constant 2 : index
    %v5 = vector.create_mask %v4 {layout_result_0 = #l1} : vector<2xi1>
    xegpu.store %v2, %dst[%v3], %v5 <{chunk_size = 1 : i64, layout = #l1}> {layout_operand_0 = #l1, layout_operand_2 = #l1, layout_operand_3 = #l1} : vector<2xf32>, memref<2xf32>, vector<2xindex>, vector<2xi1>
    gpu.return
  }
}
