// RUN: mlir-opt-22 %s --xegpu-propagate-layout --xegpu-subgroup-distribute
// Reductions along the lanes become shuffles.
!t = !xegpu.tensor_desc<2x16xf32>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<2x16xf32>, %dst: memref<2x16xf32>) {
    %in = xegpu.create_nd_tdesc %src : memref<2x16xf32> -> !t
    %v = xegpu.load_nd %in[0, 0] : !t -> vector<2x16xf32>
    %e = math.exp %v : vector<2x16xf32>
    %zero = arith.constant dense<0.0> : vector<2xf32>
    %sum = vector.multi_reduction <add>, %e, %zero [1] : vector<2x16xf32> to vector<2xf32>
    %column = vector.shape_cast %sum : vector<2xf32> to vector<2x1xf32>
    %wide = vector.broadcast %column : vector<2x1xf32> to vector<2x16xf32>
    %r = arith.divf %e, %wide : vector<2x16xf32>
    %out = xegpu.create_nd_tdesc %dst : memref<2x16xf32> -> !t
    xegpu.store_nd %r, %out[0, 0] : vector<2x16xf32>, !t
    gpu.return
  }
}
