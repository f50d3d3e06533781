gpu.module @m {
  gpu.func @k(%b: memref<2xindex>, %n: index, %x: f32) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %key = arith.constant 1234.5 : f32
    %rare = arith.cmpf oeq, %x, %key : f32
    scf.for %i = %c0 to %c2 step %c1 {
      %r = scf.for %j = %c0 to %n step %c1 iter_args(%s = %c0) -> index {
        %t = arith.addi %s, %c1 : index
        scf.yield %t : index
      }
      scf.if %rare {
        memref.store %r, %b[%i] : memref<2xindex>
      }
    }
    gpu.return
  }
}
