// RUN: mlir-opt %s --gpu-lower-to-xevm-pipeline=xegpu-op-level=workgroup
// ASSUMING: stays within its shape
// The partial sums go through a matrix of rank 3, which the conversion to XeVM does not lay out row by row.
#l = #xegpu.layout<sg_layout = [1, 2, 1], sg_data = [1, 2, 16]>
#sums = #xegpu.slice<#l, dims = [1]>
gpu.module @m {
  gpu.func @k(%src: memref<64xf32>, %out: memref<1x16xf32>) kernel {
    %step = vector.step : vector<64xindex>
    %at = vector.shape_cast %step : vector<64xindex> to vector<1x4x16xindex>
    %on = arith.constant dense<true> : vector<1x4x16xi1>
    %v = xegpu.load %src[%at], %on <{layout = #l}> : memref<64xf32>, vector<1x4x16xindex>, vector<1x4x16xi1> -> vector<1x4x16xf32>
    %zero = arith.constant dense<0.0> : vector<1x16xf32>
    %sum = vector.multi_reduction <add>, %v, %zero [1] : vector<1x4x16xf32> to vector<1x16xf32>
    %t = xegpu.create_nd_tdesc %out : memref<1x16xf32> -> !xegpu.tensor_desc<1x16xf32>
    xegpu.store_nd %sum, %t[0, 0] <{layout = #sums}> : vector<1x16xf32>, !xegpu.tensor_desc<1x16xf32>
    gpu.return
  }
}
