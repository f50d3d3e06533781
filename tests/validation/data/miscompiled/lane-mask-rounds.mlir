// RUN: mlir-opt-22 %s --xegpu-subgroup-distribute
// IDS: subgroups=1 lanes=16
// The mask gives lane l elements 2l and 2l+1; the layout gives it l and l+16. Assumes a lane-level
// 1-D block store puts slot k of lane l at l+16k.
// Before the run, buffer argument j holds 1000*j + its flat index.
// WITNESS (LLVM 22.1.8): dst[3] expected 1, lane3 writes 0. 4 cells differ in all.
#a = #xegpu.layout<lane_layout = [16], lane_data = [1]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%dst: memref<32xi32>) {
    %c = vector.constant_mask [5] {layout_result_0 = #a} : vector<32xi1>
    %v = arith.extui %c {layout_result_0 = #a} : vector<32xi1> to vector<32xi32>
    %tdst = xegpu.create_nd_tdesc %dst : memref<32xi32> -> !xegpu.tensor_desc<32xi32, #a>
    xegpu.store_nd %v, %tdst[0] <{layout = #a}> : vector<32xi32>, !xegpu.tensor_desc<32xi32, #a>
    gpu.return
  }
}
