// EXPECT: refuted
// WITH: LLVM 23
// The second module has a kernel of the same name, which changes.
gpu.module @m {
  gpu.func @k(%b: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %i1 = arith.constant 1 : i32
    memref.store %i1, %b[%c0] : memref<4xi32>
    gpu.return
  }
}
gpu.module @n {
  gpu.func @k(%b: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %i1 = arith.constant 1 : i32
    memref.store %i1, %b[%c0] : memref<4xi32>
    gpu.return
  }
}
