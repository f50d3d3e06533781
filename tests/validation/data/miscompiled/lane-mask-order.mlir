// RUN: mlir-opt-22 %s --xegpu-subgroup-distribute
// IDS: subgroups=1 lanes=16
// store_matrix follows order [0, 1]; constant_mask always splits the lane id row-major.
// Before the run, buffer argument j holds 1000*j + its flat index.
// WITNESS (LLVM 22.1.8): dst[0, 3] expected 1, lane6 writes 0. 4 cells differ in all.
#a = #xegpu.layout<lane_layout = [2, 8], lane_data = [1, 1], order = [0, 1]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%dst: !xegpu.mem_desc<2x8xf32>) {
    %c0 = arith.constant 0 : index
    %m = vector.constant_mask [1, 5] {layout_result_0 = #a} : vector<2x8xi1>
    %v = arith.uitofp %m {layout_result_0 = #a} : vector<2x8xi1> to vector<2x8xf32>
    xegpu.store_matrix %v, %dst[%c0, %c0] <{layout = #a}> : vector<2x8xf32>, !xegpu.mem_desc<2x8xf32>, index, index
    gpu.return
  }
}
