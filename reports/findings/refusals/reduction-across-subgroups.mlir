// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=2 lanes=1
// EXPECTED: the kernel compiles
// ACTUAL: failed to legalize operation 'vector.multi_reduction' that was explicitly marked illegal
// CLASS: sound input refused, by xegpu-wg-to-sg-distribute of LLVM 22.1.8
// CORNERS: slice
#l0 = #xegpu.layout<sg_layout = [2, 1], sg_data = [2, 2]>
#l1 = #xegpu.slice<#xegpu.layout<sg_layout = [2, 1], sg_data = [2, 2]>, dims = [0]>
gpu.module @m {
  gpu.func @k(%src: memref<4x2xf32>, %acc: memref<2xf32>, %dst: memref<2xf32>) {
    %v0 = xegpu.create_nd_tdesc %src : memref<4x2xf32> -> !xegpu.tensor_desc<4x2xf32, #l0>
    %v1 = xegpu.load_nd %v0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<4x2xf32, #l0> -> vector<4x2xf32>
    %v2 = vector.step {layout_result_0 = #l1} : vector<2xindex>
    %v3 = arith.constant 2 : index
    %v4 = vector.create_mask %v3 {layout_result_0 = #l1} : vector<2xi1>
    %v5 = xegpu.load %acc[%v2], %v4 <{chunk_size = 1 : i64, layout = #l1}> {layout_result_0 = #l1} : memref<2xf32>, vector<2xindex>, vector<2xi1> -> vector<2xf32>
    %v6 = vector.multi_reduction <add>, %v1, %v5 {layout_result_0 = #l1} [0] : vector<4x2xf32> to vector<2xf32>
    %v7 = vector.step {layout_result_0 = #l1} : vector<2xindex>
    %v8 = vector.create_mask %v3 {layout_result_0 = #l1} : vector<2xi1>
    xegpu.store %v6, %dst[%v7], %v8 <{chunk_size = 1 : i64, layout = #l1}> {layout_operand_0 = #l1, layout_operand_2 = #l1, layout_operand_3 = #l1} : vector<2xf32>, memref<2xf32>, vector<2xindex>, vector<2xi1>
    gpu.return
  }
}
