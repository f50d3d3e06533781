gpu.module @m {
  gpu.func @k(%a: memref<4xi32>, %n: index, %x: i32) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %one = arith.constant 1 : i32
    %two = arith.constant 2 : i32
    %r, %s = scf.for %i = %c0 to %n step %c1 iter_args(%v = %one, %t = %two) -> (i32, i32) {
      %w = arith.xori %v, %x : i32
      %z = arith.xori %t, %x : i32
      memref.store %x, %a[%c1] : memref<4xi32>
      scf.yield %w, %z : i32, i32
    }
    %d = arith.subi %r, %s : i32
    memref.store %d, %a[%c0] : memref<4xi32>
    gpu.return
  }
}
