gpu.module @m {
  gpu.func @k(%a: memref<4xi24>, %c: i1, %x: i24, %y: i24) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    scf.if %c {
      memref.store %x, %a[%c0] {alignment = 4} : memref<4xi24>
      memref.store %y, %a[%c1] {alignment = 4} : memref<4xi24>
    }
    memref.store %x, %a[%c3] : memref<4xi24>
    gpu.return
  }
}
