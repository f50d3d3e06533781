gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>, %n: index, %c: i1) kernel {
    %c0 = arith.constant 0 : index
    %x = memref.load %a[%n] : memref<64xi32>
    scf.if %c {
      memref.store %x, %b[%c0] : memref<64xi32>
    }
    gpu.return
  }
}
