// EXPECT: not-proved
// WITH: LLVM 23
// A memref of i1 has one byte for each element, so one packed byte is not eight elements.
gpu.module @m {
  gpu.func @k(%a: memref<8xi1>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %t = arith.constant true
    scf.for %j = %c0 to %c8 step %c1 {
      memref.store %t, %a[%j] : memref<8xi1>
    }
    gpu.return
  }
}
