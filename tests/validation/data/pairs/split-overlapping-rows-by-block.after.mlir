gpu.module @m {
  gpu.func @k(%b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %g = gpu.block_id x
    %s = arith.remui %g, %c2 : index
    %v = memref.reinterpret_cast %b to offset: [0], sizes: [2, 4], strides: [%s, 1] : memref<64xi32> to memref<2x4xi32, strided<[?, 1]>>
    %one = arith.constant dense<1> : vector<4xi32>
    %two = arith.constant dense<2> : vector<4xi32>
    %id = gpu.subgroup_id : index
    %first = arith.cmpi eq, %id, %c0 : index
    scf.if %first {
      vector.store %one, %v[%c0, %c0] : memref<2x4xi32, strided<[?, 1]>>, vector<4xi32>
    } else {
      vector.store %two, %v[%c1, %c0] : memref<2x4xi32, strided<[?, 1]>>, vector<4xi32>
    }
    gpu.return
  }
}
