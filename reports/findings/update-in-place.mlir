// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=2 lanes=1
// EXPECTED: %buf[1] = -1
// ACTUAL: %buf[1] = 1
// CLASS: wrong code from sound input, by xegpu-wg-to-sg-distribute of LLVM 22.1.8
// CORNERS: slice, update in place
// WITNESS: %buf[1] should be -1, but subgroup 1 writes 1
// The first op that diverges is xegpu.load.
// The value should have come from %buf[1]; it came from %buf[1].
// Subgroups race for it, and here, between barriers, each subgroup runs to the end before the next starts.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: subgroups run in any order between barriers
#l0 = #xegpu.slice<#xegpu.layout<sg_layout = [2, 1], sg_data = [2, 2]>, dims = [0]>
gpu.module @m {
  gpu.func @k(%buf: memref<2xf32>) {
    %v0 = vector.step {layout_result_0 = #l0} : vector<2xindex>
    %v1 = arith.constant 2 : index
    %v2 = vector.create_mask %v1 {layout_result_0 = #l0} : vector<2xi1>
    %v3 = xegpu.load %buf[%v0], %v2 <{chunk_size = 1 : i64, layout = #l0}> {layout_result_0 = #l0} : memref<2xf32>, vector<2xindex>, vector<2xi1> -> vector<2xf32>
    %v4 = arith.negf %v3 {layout_result_0 = #l0} : vector<2xf32>
    xegpu.store %v4, %buf[%v0], %v2 <{chunk_size = 1 : i64, layout = #l0}> {layout_operand_0 = #l0, layout_operand_2 = #l0, layout_operand_3 = #l0} : vector<2xf32>, memref<2xf32>, vector<2xindex>, vector<2xi1>
    gpu.return
  }
}
