// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=3 lanes=1
// EXPECTED: %dst[1, 0] = 1
// ACTUAL: %dst[1, 0] = 0
// CLASS: wrong code from sound input, by xegpu-wg-to-sg-distribute of LLVM 22.1.8
// CORNERS: sg_id_range
// WITNESS: %dst[1, 0] should be 1, but subgroup 1 writes 0
// The first op that diverges is vector.constant_mask.
// 2 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
#l0 = #xegpu.layout<sg_layout = [1, 2], sg_data = [2, 2], order = [0, 1]>
#l1 = #xegpu.layout<sg_layout = [2, 1], sg_data = [2, 2], order = [1, 0]>
gpu.module @m {
  gpu.func @k(%dst: memref<4x2xf32>) {
    %v0 = gpu.subgroup_id : index
    %v1 = arith.constant 1 : index
    %v2 = arith.cmpi sge, %v0, %v1 : index
    %v3 = arith.constant 3 : index
    %v4 = arith.cmpi slt, %v0, %v3 : index
    %v5 = arith.andi %v2, %v4 : i1
    scf.if %v5 {
      %v6 = vector.constant_mask [1, 3] {layout_result_0 = #l0} : vector<2x4xi1>
      %v7 = arith.uitofp %v6 {layout_result_0 = #l0} : vector<2x4xi1> to vector<2x4xf32>
      %v8 = vector.transpose %v7, [1, 0] {layout_result_0 = #l1} : vector<2x4xf32> to vector<4x2xf32>
      %v9 = xegpu.create_nd_tdesc %dst : memref<4x2xf32> -> !xegpu.tensor_desc<4x2xf32, #l1>
      xegpu.store_nd %v8, %v9[0, 0] <{layout = #l1}> : vector<4x2xf32>, !xegpu.tensor_desc<4x2xf32, #l1>
    } {sg_id_range = #xegpu.range<[1, 3]>}
    gpu.return
  }
}
