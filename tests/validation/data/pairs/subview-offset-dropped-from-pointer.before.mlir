// EXPECT: refuted
// WITH: LLVM 23
// The aligned pointer of a view does not include its offset.
gpu.module @m {
  gpu.func @k(%a: memref<4xi32, strided<[1], offset: ?>>) kernel {
    %c0 = arith.constant 0 : index
    %i7 = arith.constant 7 : i32
    memref.store %i7, %a[%c0] : memref<4xi32, strided<[1], offset: ?>>
    gpu.return
  }
}
