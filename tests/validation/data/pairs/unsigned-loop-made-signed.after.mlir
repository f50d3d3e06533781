gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>, %n: i8) kernel {
    %c0 = arith.constant 0 : index
    %i1 = arith.constant 1 : i32
    %zero = arith.constant 0 : i8
    %one = arith.constant 1 : i8
    scf.for %j = %zero to %n step %one : i8 {
      memref.store %i1, %b[%c0] : memref<64xi32>
    }
    gpu.return
  }
}
