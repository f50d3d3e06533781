// EXPECT: refuted
// WITH: LLVM 23
// The source reads a[%n] only when %c holds, so %n may be out of bounds otherwise.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>, %n: index, %c: i1) kernel {
    %c0 = arith.constant 0 : index
    scf.if %c {
      %x = memref.load %a[%n] : memref<64xi32>
      memref.store %x, %b[%c0] : memref<64xi32>
    }
    gpu.return
  }
}
