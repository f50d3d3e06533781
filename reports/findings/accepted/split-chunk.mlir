// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=2 lanes=1
// EXPECTED: %dst[0] = 0
// ACTUAL: %dst[0] = 2
// CLASS: bad input accepted, by xegpu-wg-to-sg-distribute of LLVM 22.1.8
// FLAW: the input has a layout that splits a chunk
// CORNERS: chunks, slice
// WITNESS: %dst[0] should be 0, but subgroup 1 writes 2
// The first op that diverges is xegpu.store.
// The value should have come from %src[0, 0]; it came from %src[0, 2].
// 8 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
#l0 = #xegpu.layout<sg_layout = [1, 2], sg_data = [2, 2]>
#l1 = #xegpu.slice<#xegpu.layout<sg_layout = [1, 2], sg_data = [2, 2]>, dims = [1]>
gpu.module @m {
  gpu.func @k(%src: memref<2x4xf32>, %dst: memref<8xf32>) {
    %v0 = xegpu.create_nd_tdesc %src : memref<2x4xf32> -> !xegpu.tensor_desc<2x4xf32, #l0>
    %v1 = xegpu.load_nd %v0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<2x4xf32, #l0> -> vector<2x4xf32>
    %v2 = memref.alloca() : memref<32xi8, 3>
    %v3 = xegpu.create_mem_desc %v2 : memref<32xi8, 3> -> !xegpu.mem_desc<2x4xf32>
    xegpu.store_matrix %v1, %v3[0, 0] <{layout = #l0}> : vector<2x4xf32>, !xegpu.mem_desc<2x4xf32>
    gpu.barrier
    %v4 = xegpu.load_matrix %v3[0, 0] <{layout = #l0}> : !xegpu.mem_desc<2x4xf32> -> vector<2x4xf32>
    %v5 = vector.step {layout_result_0 = #l1} : vector<2xindex>
    %v6 = arith.constant {layout_result_0 = #l1} dense<4> : vector<2xindex>
    %v7 = arith.muli %v5, %v6 {layout_result_0 = #l1} : vector<2xindex>
    %v8 = arith.constant 2 : index
    %v9 = vector.create_mask %v8 {layout_result_0 = #l1} : vector<2xi1>
    xegpu.store %v4, %dst[%v7], %v9 <{chunk_size = 4 : i64, layout = #l0}> {layout_operand_0 = #l0, layout_operand_2 = #l1, layout_operand_3 = #l1} : vector<2x4xf32>, memref<8xf32>, vector<2xindex>, vector<2xi1>
    gpu.return
  }
}
