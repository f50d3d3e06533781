gpu.module @m {
  gpu.func @k(%a: memref<4xi32>, %x: i32, %y: i32) kernel {
    %c0 = arith.constant 0 : index
    %q = arith.divui %x, %y : i32
    "test.exit_if_zero"(%y) : (i32) -> ()
    memref.store %q, %a[%c0] : memref<4xi32>
    gpu.return
  }
}
