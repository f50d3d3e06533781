// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=3 lanes=1
// sg_data 8 does not divide 12; the tile at offset 8 runs past the end of the descriptor.
// Before the run, buffer argument j holds 1000*j + its flat index.
// WITNESS (LLVM 22.1.8): dst[12] expected untouched, sg1 writes 12. 4 cells differ in all.
#a = #xegpu.layout<sg_layout = [3], sg_data = [8]>
gpu.module @m {
  gpu.func @k(%src: memref<16xf32>, %dst: memref<16xf32>) {
    %tv = xegpu.create_nd_tdesc %src : memref<16xf32> -> !xegpu.tensor_desc<12xf32, #a>
    %v = xegpu.load_nd %tv[0] <{layout = #a}> : !xegpu.tensor_desc<12xf32, #a> -> vector<12xf32>
    %tdst = xegpu.create_nd_tdesc %dst : memref<16xf32> -> !xegpu.tensor_desc<12xf32, #a>
    xegpu.store_nd %v, %tdst[0] <{layout = #a}> : vector<12xf32>, !xegpu.tensor_desc<12xf32, #a>
    gpu.return
  }
}
