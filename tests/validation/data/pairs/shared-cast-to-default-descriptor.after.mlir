gpu.module @m {
  gpu.func @k(%a: memref<16xi32, 3>, %b: memref<16xi32>) kernel {
    %c0 = arith.constant 0 : index
    %m = memref.memory_space_cast %a : memref<16xi32, 3> to memref<16xi32>
    %d = xegpu.create_nd_tdesc %m : memref<16xi32> -> !xegpu.tensor_desc<16xi32>
    %v = xegpu.load_nd %d[0] : !xegpu.tensor_desc<16xi32> -> vector<16xi32>
    vector.store %v, %b[%c0] : memref<16xi32>, vector<16xi32>
    gpu.return
  }
}
