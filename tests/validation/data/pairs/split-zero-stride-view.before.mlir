// EXPECT: proved
// WITH: LLVM 23 --source-level workgroup --target-level subgroup --subgroups 2
// ASSUMING: name distinct cells
// With a row stride of 0 the source leaves 2 in the cell, and the subgroups of the target race for it.
gpu.module @m {
  gpu.func @k(%b: memref<64xi32>, %s: index) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %i1 = arith.constant 1 : i32
    %i2 = arith.constant 2 : i32
    %v = memref.reinterpret_cast %b to offset: [0], sizes: [2, 1], strides: [%s, 1] : memref<64xi32> to memref<2x1xi32, strided<[?, 1]>>
    memref.store %i1, %v[%c0, %c0] : memref<2x1xi32, strided<[?, 1]>>
    memref.store %i2, %v[%c1, %c0] : memref<2x1xi32, strided<[?, 1]>>
    gpu.return
  }
}
