gpu.module @m {
  gpu.func @k(%b: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %n = arith.constant 2 : index
    scf.for %j = %c0 to %n step %c1 {
      "test.tick"() : () -> ()
    }
    %m = "test.buffer"() : () -> memref<4xi32>
    %y = memref.load %m[%c0] : memref<4xi32>
    "test.fill"(%m) : (memref<4xi32>) -> ()
    memref.store %y, %b[%c0] : memref<4xi32>
    gpu.return
  }
}
