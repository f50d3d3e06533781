// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=2 lanes=1
// load_matrix and store_matrix accept a layout that does not divide the shape.
// Before the run, buffer argument j holds 1000*j + its flat index.
// WITNESS (LLVM 22.1.8): dst[12, 0] expected untouched, sg1 writes 48. 16 cells differ in all.
#a = #xegpu.layout<sg_layout = [2, 1], sg_data = [8, 4]>
gpu.module @m {
  gpu.func @k(%src: !xegpu.mem_desc<16x4xf32>, %dst: !xegpu.mem_desc<16x4xf32>) {
    %c0 = arith.constant 0 : index
    %v = xegpu.load_matrix %src[%c0, %c0] <{layout = #a}> : !xegpu.mem_desc<16x4xf32>, index, index -> vector<12x4xf32>
    xegpu.store_matrix %v, %dst[%c0, %c0] <{layout = #a}> : vector<12x4xf32>, !xegpu.mem_desc<16x4xf32>, index, index
    gpu.return
  }
}
