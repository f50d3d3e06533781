gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>, %n: index, %f: f32) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %key = arith.constant 1234.5 : f32
    %rare = arith.cmpf oeq, %f, %key : f32
    %s = memref.alloca() : memref<4xi32, 3>
    scf.for %j = %c0 to %n step %c1 {
      %x = memref.load %a[%j] : memref<64xi32>
      %first = arith.cmpi eq, %j, %c0 : index
      scf.if %first {
        memref.store %x, %s[%c0] : memref<4xi32, 3>
      }
      %y = memref.load %s[%c0] : memref<4xi32, 3>
      scf.if %rare {
        memref.store %y, %b[%j] : memref<64xi32>
      }
    }
    gpu.return
  }
}
