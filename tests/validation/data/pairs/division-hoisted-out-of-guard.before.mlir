// EXPECT: not-proved
// WITH: LLVM 22
// With d = 0 the target divides by zero, which arith defines as undefined behaviour.
gpu.module @m {
  gpu.func @k(%dst: memref<1xi32>, %x: i32, %d: i32) kernel {
    %c0 = arith.constant 0 : index
    %z = arith.constant 0 : i32
    %ok = arith.cmpi ne, %d, %z : i32
    scf.if %ok {
      %q = arith.divui %x, %d : i32
      memref.store %q, %dst[%c0] : memref<1xi32>
    }
    gpu.return
  }
}
