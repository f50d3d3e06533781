gpu.module @m {
  gpu.func @k(%b: memref<4xi32>, %n: index) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %u = arith.constant 7 : i32
    scf.for %i = %c0 to %n step %c1 {
      memref.store %u, %b[%i] : memref<4xi32>
    }
    gpu.return
  }
}
