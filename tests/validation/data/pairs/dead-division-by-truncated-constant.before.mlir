// EXPECT: not-proved
// WITH: LLVM 23
// The constant 256 is 0 as an i8, so the new division is by zero.
gpu.module @m {
  gpu.func @k(%b: memref<4xi32>, %n: i8) kernel {
    %c0 = arith.constant 0 : index
    %i1 = arith.constant 1 : i32
    memref.store %i1, %b[%c0] : memref<4xi32>
    gpu.return
  }
}
