// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=2 lanes=1
// Both subgroups own the whole tile and each updates it in place. Assumes subgroups are unordered
// without a barrier; the witness runs sg0 to the end, then sg1.
// Before the run, buffer argument j holds 1000*j + its flat index.
// WITNESS (LLVM 22.1.8): buf[1] expected 2, sg1 writes 4. 7 cells differ in all.
#a = #xegpu.layout<sg_layout = [2], sg_data = [8]>
gpu.module @m {
  gpu.func @k(%buf: memref<8xf32>) {
    %tv = xegpu.create_nd_tdesc %buf : memref<8xf32> -> !xegpu.tensor_desc<8xf32, #a>
    %v = xegpu.load_nd %tv[0] <{layout = #a}> : !xegpu.tensor_desc<8xf32, #a> -> vector<8xf32>
    %w = arith.addf %v, %v {layout_result_0 = #a} : vector<8xf32>
    xegpu.store_nd %w, %tv[0] <{layout = #a}> : vector<8xf32>, !xegpu.tensor_desc<8xf32, #a>
    gpu.return
  }
}
