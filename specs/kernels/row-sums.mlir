// RUN: mlir-opt %s --xegpu-wg-to-sg-distribute
// Sums each row of a 64x32 block, and scatters the 64 sums. Each of 4 subgroups takes 16 whole rows.
#block = #xegpu.layout<sg_layout = [4, 1], sg_data = [16, 32]>
#rows = #xegpu.slice<#block, dims = [1]>
!tile = !xegpu.tensor_desc<64x32xf32, #block>

gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @row_sums(%in: memref<64x32xf32>, %out: memref<64xf32>) kernel {
    %tile = xegpu.create_nd_tdesc %in : memref<64x32xf32> -> !tile
    %block = xegpu.load_nd %tile[0, 0] <{layout = #block}> : !tile -> vector<64x32xf32>
    %zero = arith.constant {layout_result_0 = #rows} dense<0.0> : vector<64xf32>
    %sums = vector.multi_reduction <add>, %block, %zero {layout_result_0 = #rows} [1]
      : vector<64x32xf32> to vector<64xf32>
    %offsets = vector.step {layout_result_0 = #rows} : vector<64xindex>
    %all = arith.constant {layout_result_0 = #rows} dense<true> : vector<64xi1>
    xegpu.store %sums, %out[%offsets], %all <{layout = #rows}>
      : vector<64xf32>, memref<64xf32>, vector<64xindex>, vector<64xi1>
    gpu.return
  }
}
