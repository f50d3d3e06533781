gpu.module @m {
  gpu.func @k(%b: memref<4xf32>, %x: f32, %y: f32, %z: f32) kernel {
    %c0 = arith.constant 0 : index
    %p = arith.addf %x, %y : f32
    %q = arith.addf %z, %x : f32
    %r = arith.addf %p, %q : f32
    memref.store %r, %b[%c0] : memref<4xf32>
    gpu.return
  }
}
