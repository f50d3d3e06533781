gpu.module @m {
  gpu.func @k(%b: memref<4xf32>, %x: f32) kernel {
    %c0 = arith.constant 0 : index
    %p = arith.constant 2.0 : f32
    %q = arith.constant 1.0 : f32
    %s = arith.addf %x, %p : f32
    %r = arith.addf %s, %q : f32
    memref.store %r, %b[%c0] : memref<4xf32>
    gpu.return
  }
}
