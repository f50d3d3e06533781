gpu.module @m {
  gpu.func @k(%b: memref<4xf32>, %x: f32, %y: f32, %z: f32) kernel {
    %c0 = arith.constant 0 : index
    %two = arith.constant 2.0 : f32
    %r = math.sqrt %two fastmath<afn> : f32
    memref.store %r, %b[%c0] : memref<4xf32>
    gpu.return
  }
}
