// RUN: mlir-opt-24 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=3 lanes=1
// EXPECTED: %dst[0] = 0
// ACTUAL: %dst[0] = 2
// CLASS: wrong code from valid input, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// FEATURES: sg_id_range
// WITNESS: %dst[0] should be 0, but subgroup 2 writes 2
// The first op that diverges is vector.step.
// The value should have come from %src[0]; it came from %src[2].
// 4 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
// ASSUMES: where positions of one scattered store overlap, any of their values may remain
#l0 = #xegpu.layout<sg_layout = [2], sg_data = [2]>
gpu.module @m {
  gpu.func @k(%src: memref<4xf32>, %dst: memref<4xf32>) {
    %0 = gpu.subgroup_id : index
    %c1 = arith.constant 1 : index
    %1 = arith.cmpi sge, %0, %c1 : index
    %c3 = arith.constant 3 : index
    %2 = arith.cmpi slt, %0, %c3 : index
    %3 = arith.andi %1, %2 : i1
    scf.if %3 {
      %4 = xegpu.create_nd_tdesc %src : memref<4xf32> -> !xegpu.tensor_desc<4xf32, #l0>
      %5 = xegpu.load_nd %4[0] <{layout = #l0}> : !xegpu.tensor_desc<4xf32, #l0> -> vector<4xf32>
      %6 = vector.step : vector<4xindex>
      %cst = arith.constant dense<true> : vector<4xi1>
      xegpu.store %5, %dst[%6], %cst <{layout = #l0}> : vector<4xf32>, memref<4xf32>, vector<4xindex>, vector<4xi1>
    } {sg_id_range = #xegpu.range<[1 : i64, 3 : i64]>}
    gpu.return
  }
}
