gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>, %n: index) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %i0 = arith.constant 0 : i32
    %r:2 = scf.for %j = %c0 to %n step %c1 iter_args(%s = %i0, %t = %i0) -> (i32, i32) {
      %x = memref.load %a[%j] : memref<64xi32>
      %u = arith.addi %s, %x : i32
      scf.yield %u, %s : i32, i32
    }
    memref.store %r#1, %b[%c0] : memref<64xi32>
    gpu.return
  }
}
