// EXPECT: refuted
// WITH: LLVM 22
// The target allocates afresh in each iteration, so %dst[1..3] get uninitialised memory.
gpu.module @m {
  gpu.func @k(%dst: memref<4xf32>, %x: f32) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %s = memref.alloca() : memref<1xf32, 3>
    scf.for %i = %c0 to %c4 step %c1 {
      %first = arith.cmpi eq, %i, %c0 : index
      scf.if %first {
        memref.store %x, %s[%c0] : memref<1xf32, 3>
      }
      %v = memref.load %s[%c0] : memref<1xf32, 3>
      memref.store %v, %dst[%i] : memref<4xf32>
    }
    gpu.return
  }
}
