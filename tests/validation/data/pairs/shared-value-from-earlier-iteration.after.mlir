gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>, %n: index, %f: f32) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %i7 = arith.constant 7 : i32
    %key = arith.constant 1234.5 : f32
    %rare = arith.cmpf oeq, %f, %key : f32
    scf.for %j = %c0 to %n step %c1 {
      %s = memref.alloca() : memref<4xi32, 3>
      %x = memref.load %s[%c0] : memref<4xi32, 3>
      memref.store %i7, %s[%c0] : memref<4xi32, 3>
      scf.if %rare {
        memref.store %x, %b[%j] : memref<64xi32>
      }
    }
    gpu.return
  }
}
