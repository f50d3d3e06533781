gpu.module @m {
  gpu.func @k(%b: memref<4xf32>, %x: f32, %y: f32, %z: f32) kernel {
    %c0 = arith.constant 0 : index
    %xy = arith.addf %x, %y : f32
    %s = arith.addf %xy, %z : f32
    %yz = arith.addf %y, %z : f32
    %t = arith.addf %x, %yz : f32
    %r = arith.subf %s, %t : f32
    memref.store %r, %b[%c0] : memref<4xf32>
    gpu.return
  }
}
