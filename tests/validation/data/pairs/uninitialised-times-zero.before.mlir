// EXPECT: not-proved
// WITH: LLVM 23
// Whatever shared memory holds, its unsigned minimum with 3 is at most 3.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %i3 = arith.constant 3 : i32
    %s = memref.alloca() : memref<4xi32, 3>
    %x = memref.load %s[%c0] : memref<4xi32, 3>
    %r = arith.minui %x, %i3 : i32
    memref.store %r, %b[%c0] : memref<64xi32>
    gpu.return
  }
}
