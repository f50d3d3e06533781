// RUN: mlir-opt-22 %s --xegpu-propagate-layout --xegpu-subgroup-distribute
// Where a static offset comes before a dynamic one, the dynamic one is replaced by the static one.
!t = !xegpu.tensor_desc<8x16xf32>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<8x32xf32>, %dst: memref<8x16xf32>, %x: index) {
    %in = xegpu.create_nd_tdesc %src : memref<8x32xf32> -> !t
    %v = xegpu.load_nd %in[0, %x] : !t -> vector<8x16xf32>
    %out = xegpu.create_nd_tdesc %dst : memref<8x16xf32> -> !t
    xegpu.store_nd %v, %out[0, 0] : vector<8x16xf32>, !t
    gpu.return
  }
}
