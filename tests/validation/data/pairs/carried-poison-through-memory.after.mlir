gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>, %n: index) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %i1 = arith.constant 1 : i32
    scf.for %j = %c0 to %n step %c1 {
      %x = memref.load %a[%c0] : memref<64xi32>
      %y = arith.addi %x, %i1 overflow<nsw> : i32
      memref.store %y, %a[%c0] : memref<64xi32>
    }
    gpu.return
  }
}
