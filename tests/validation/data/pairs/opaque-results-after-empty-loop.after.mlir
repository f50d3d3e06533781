gpu.module @m {
  gpu.func @k(%b: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.for %j = %c0 to %c0 step %c1 {
      "test.tick"() : () -> ()
    }
    %m, %x = "test.make"() : () -> (memref<4xi32>, i32)
    %n, %y = "test.make"() : () -> (i32, i32)
    memref.store %y, %b[%c0] : memref<4xi32>
    gpu.return
  }
}
