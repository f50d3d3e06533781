gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>, %n: i32, %c: i1) kernel {
    %c0 = arith.constant 0 : index
    %i1 = arith.constant 1 : i32
    %i7 = arith.constant 7 : i32
    %d = arith.ori %n, %i1 : i32
    %q = arith.divui %i7, %d : i32
    scf.if %c {
      memref.store %q, %b[%c0] : memref<64xi32>
    }
    gpu.return
  }
}
