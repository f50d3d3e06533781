// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=2 lanes=1
// EXPECTED: %dst[2, 0] is left alone
// ACTUAL: %dst[2, 0] = -3
// CLASS: wrong code from sound input, by xegpu-wg-to-sg-distribute of LLVM 22.1.8
// WITNESS: %dst[2, 0] should be left alone, but subgroup 1 writes -3
// The first op that diverges is xegpu.store_matrix.
// 2 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
#l0 = #xegpu.layout<sg_layout = [1, 2], sg_data = [2, 2]>
gpu.module @m {
  gpu.func @k(%dst: !xegpu.mem_desc<2x4xf32>) {
    %v0 = arith.constant {layout_result_0 = #l0} dense<3.0> : vector<2x4xf32>
    %v1 = arith.negf %v0 {layout_result_0 = #l0} : vector<2x4xf32>
    xegpu.store_matrix %v1, %dst[0, 0] <{layout = #l0}> : vector<2x4xf32>, !xegpu.mem_desc<2x4xf32>
    gpu.return
  }
}
