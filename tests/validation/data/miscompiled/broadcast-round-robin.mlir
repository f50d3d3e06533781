// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=4 lanes=1
// A broadcast yields one tile per source tile, so rounds along the new dimension are lost.
// Before the run, buffer argument j holds 1000*j + its flat index.
// WITNESS (LLVM 22.1.8): dst[4, 0] expected 0, never written. 16 cells differ in all.
#a = #xegpu.layout<sg_layout = [2, 2], sg_data = [2, 2]>
#s = #xegpu.slice<#a, dims = [0]>
gpu.module @m {
  gpu.func @k(%src: memref<4xf32>, %dst: memref<8x4xf32>) {
    %i = vector.step {layout_result_0 = #s} : vector<4xindex>
    %m = arith.constant {layout_result_0 = #s} dense<true> : vector<4xi1>
    %v = xegpu.load %src[%i], %m <{chunk_size = 1 : i64, layout = #s}> {layout_result_0 = #s} : memref<4xf32>, vector<4xindex>, vector<4xi1> -> vector<4xf32>
    %r = vector.broadcast %v {layout_result_0 = #a} : vector<4xf32> to vector<8x4xf32>
    %tdst = xegpu.create_nd_tdesc %dst : memref<8x4xf32> -> !xegpu.tensor_desc<8x4xf32, #a>
    xegpu.store_nd %r, %tdst[0, 0] <{layout = #a}> : vector<8x4xf32>, !xegpu.tensor_desc<8x4xf32, #a>
    gpu.return
  }
}
