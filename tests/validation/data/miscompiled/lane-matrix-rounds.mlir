// RUN: mlir-opt-22 %s --xegpu-subgroup-distribute
// IDS: subgroups=1 lanes=16
// Lane l owns columns l and l+16 but is given one contiguous 1x2 access at column l.
// Before the run, buffer argument j holds 1000*j + its flat index.
// WITNESS (LLVM 22.1.8): dst[0, 17] expected 17, never written. 15 cells differ in all.
#a = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: !xegpu.mem_desc<1x32xf32>, %dst: !xegpu.mem_desc<1x32xf32>) {
    %c0 = arith.constant 0 : index
    %v = xegpu.load_matrix %src[%c0, %c0] <{layout = #a}> : !xegpu.mem_desc<1x32xf32>, index, index -> vector<1x32xf32>
    xegpu.store_matrix %v, %dst[%c0, %c0] <{layout = #a}> : vector<1x32xf32>, !xegpu.mem_desc<1x32xf32>, index, index
    gpu.return
  }
}
