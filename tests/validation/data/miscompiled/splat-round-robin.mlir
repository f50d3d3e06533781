// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=2 lanes=1
// A splat constant yields one value where the layout needs two rounds, so only the first round is
// stored.
// Before the run, buffer argument j holds 1000*j + its flat index.
// WITNESS (LLVM 22.1.8): dst[4] expected 9, never written. 4 cells differ in all.
#a = #xegpu.layout<sg_layout = [2], sg_data = [2]>
gpu.module @m {
  gpu.func @k(%dst: memref<8xf32>) {
    %v = arith.constant {layout_result_0 = #a} dense<9.0> : vector<8xf32>
    %tdst = xegpu.create_nd_tdesc %dst : memref<8xf32> -> !xegpu.tensor_desc<8xf32, #a>
    xegpu.store_nd %v, %tdst[0] <{layout = #a}> : vector<8xf32>, !xegpu.tensor_desc<8xf32, #a>
    gpu.return
  }
}
