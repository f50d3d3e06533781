gpu.module @m {
  gpu.func @k(%b: memref<4xi32>, %n: i32) kernel {
    %c0 = arith.constant 0 : index
    %i0 = arith.constant 0 : i32
    %i7 = arith.constant 7 : i32
    %q = arith.divui %i7, %n : i32
    %r = scf.while (%s = %n) : (i32) -> i32 {
      %z = arith.cmpi eq, %s, %i0 : i32
      scf.condition(%z) %s : i32
    } do {
      ^bb0(%t: i32):
      scf.yield %t : i32
    }
    memref.store %q, %b[%c0] : memref<4xi32>
    gpu.return
  }
}
