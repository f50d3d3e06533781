// EXPECT: not-proved
// WITH: LLVM 23
// An offset into shared memory is not an address in the default address space.
gpu.module @m {
  gpu.func @k(%s: memref<4xi32, 3>) kernel {
    %c0 = arith.constant 0 : index
    %i7 = arith.constant 7 : i32
    memref.store %i7, %s[%c0] : memref<4xi32, 3>
    gpu.return
  }
}
