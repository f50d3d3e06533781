// RUN: mlir-opt-24 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=3 lanes=1
// EXPECTED: %dst[1] = 1
// ACTUAL: %dst[1] = 0
// CLASS: wrong code from valid input, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// FEATURES: sg_id_range
// WITNESS: %dst[1] should be 1, but subgroup 1 writes 0
// The first op that diverges is vector.constant_mask.
// 2 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
#l0 = #xegpu.layout<sg_layout = [2], sg_data = [2]>
gpu.module @m {
  gpu.func @k(%dst: memref<4xf32>) {
    %0 = gpu.subgroup_id : index
    %c1 = arith.constant 1 : index
    %1 = arith.cmpi sge, %0, %c1 : index
    %c3 = arith.constant 3 : index
    %2 = arith.cmpi slt, %0, %c3 : index
    %3 = arith.andi %1, %2 : i1
    scf.if %3 {
      %4 = vector.constant_mask [3] : vector<4xi1>
      %5 = arith.uitofp %4 : vector<4xi1> to vector<4xf32>
      %6 = xegpu.create_nd_tdesc %dst : memref<4xf32> -> !xegpu.tensor_desc<4xf32, #l0>
      xegpu.store_nd %5, %6[0] <{layout = #l0}> : vector<4xf32>, !xegpu.tensor_desc<4xf32, #l0>
    } {sg_id_range = #xegpu.range<[1 : i64, 3 : i64]>}
    gpu.return
  }
}
