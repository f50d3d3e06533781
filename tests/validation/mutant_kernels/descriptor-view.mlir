// START: views
// SUBGROUPS: 1
// RELEASES: 22
// A block descriptor on a subview, with the tile inside the view.
!window = memref<8x32xf32, strided<[64, 1], offset: 272>>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<16x64xf32>, %dst: memref<4x16xf32>) kernel {
    %window = memref.subview %src[4, 16] [8, 32] [1, 1] : memref<16x64xf32> to !window
    %ts = xegpu.create_nd_tdesc %window[2, 8] : !window -> !xegpu.tensor_desc<4x16xf32>
    %v = xegpu.load_nd %ts : !xegpu.tensor_desc<4x16xf32> -> vector<4x16xf32>
    %td = xegpu.create_nd_tdesc %dst[0, 0] : memref<4x16xf32> -> !xegpu.tensor_desc<4x16xf32>
    xegpu.store_nd %v, %td : vector<4x16xf32>, !xegpu.tensor_desc<4x16xf32>
    gpu.return
  }
}
