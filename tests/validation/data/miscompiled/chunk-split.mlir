// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=4 lanes=1
// The chunk dimension is split between subgroups, yet offsets are not advanced and chunk_size
// stays 4 on a 2-wide value. Evaluated with the width the types give.
// Before the run, buffer argument j holds 1000*j + its flat index.
// WITNESS (LLVM 22.1.8): dst[2] expected 2, never written. 16 cells differ in all.
#a = #xegpu.layout<sg_layout = [2, 2], sg_data = [4, 2]>
#o = #xegpu.slice<#a, dims = [1]>
gpu.module @m {
  gpu.func @k(%src: memref<32xf32>, %dst: memref<32xf32>) {
    %i = arith.constant {layout_result_0 = #o} dense<[0, 4, 8, 12, 16, 20, 24, 28]> : vector<8xindex>
    %m = arith.constant {layout_result_0 = #o} dense<true> : vector<8xi1>
    %v = xegpu.load %src[%i], %m <{chunk_size = 4 : i64, layout = #a}> {layout_result_0 = #a} : memref<32xf32>, vector<8xindex>, vector<8xi1> -> vector<8x4xf32>
    xegpu.store %v, %dst[%i], %m <{chunk_size = 4 : i64, layout = #a}> {layout_operand_0 = #a, layout_operand_2 = #o, layout_operand_3 = #o} : vector<8x4xf32>, memref<32xf32>, vector<8xindex>, vector<8xi1>
    gpu.return
  }
}
