// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=3 lanes=1
// EXPECTED: %dst[0] = 0
// ACTUAL: %dst[0] = 2
// CLASS: wrong code from sound input, by xegpu-wg-to-sg-distribute of LLVM 22.1.8
// CORNERS: sg_id_range
// WITNESS: %dst[0] should be 0, but subgroup 1 writes 2
// The first op that diverges is vector.step.
// The value should have come from %src[0]; it came from %src[2].
// 4 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
#l0 = #xegpu.layout<sg_layout = [2], sg_data = [2]>
gpu.module @m {
  gpu.func @k(%src: memref<4xf32>, %dst: memref<4xf32>) {
    %v0 = gpu.subgroup_id : index
    %v1 = arith.constant 1 : index
    %v2 = arith.cmpi sge, %v0, %v1 : index
    %v3 = arith.constant 3 : index
    %v4 = arith.cmpi slt, %v0, %v3 : index
    %v5 = arith.andi %v2, %v4 : i1
    scf.if %v5 {
      %v6 = vector.step {layout_result_0 = #l0} : vector<4xindex>
      %v7 = arith.constant 4 : index
      %v8 = vector.create_mask %v7 {layout_result_0 = #l0} : vector<4xi1>
      %v9 = xegpu.load %src[%v6], %v8 <{chunk_size = 1 : i64, layout = #l0}> {layout_result_0 = #l0} : memref<4xf32>, vector<4xindex>, vector<4xi1> -> vector<4xf32>
      %v10 = xegpu.create_nd_tdesc %dst : memref<4xf32> -> !xegpu.tensor_desc<4xf32, #l0>
      xegpu.store_nd %v9, %v10[0] <{layout = #l0}> : vector<4xf32>, !xegpu.tensor_desc<4xf32, #l0>
    } {sg_id_range = #xegpu.range<[1, 3]>}
    gpu.return
  }
}
