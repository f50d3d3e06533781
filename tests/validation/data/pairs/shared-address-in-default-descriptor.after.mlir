gpu.module @m {
  gpu.func @k(%a: memref<16xi32, 3>, %b: memref<16xi32>) kernel {
    %c0 = arith.constant 0 : index
    %i = memref.extract_aligned_pointer_as_index %a : memref<16xi32, 3> -> index
    %p = arith.index_castui %i : index to i64
    %d = xegpu.create_nd_tdesc %p, shape: [16], strides: [1] : i64 -> !xegpu.tensor_desc<16xi32>
    %v = xegpu.load_nd %d[0] : !xegpu.tensor_desc<16xi32> -> vector<16xi32>
    vector.store %v, %b[%c0] : memref<16xi32>, vector<16xi32>
    gpu.return
  }
}
