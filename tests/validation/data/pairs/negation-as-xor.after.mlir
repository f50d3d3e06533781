gpu.module @m {
  gpu.func @k(%b: memref<4xf32>, %x: f32, %y: f32, %z: f32) kernel {
    %c0 = arith.constant 0 : index
    %bits = arith.bitcast %x : f32 to i32
    %sign = arith.constant -2147483648 : i32
    %t = arith.xori %bits, %sign : i32
    %r = arith.bitcast %t : i32 to f32
    memref.store %r, %b[%c0] : memref<4xf32>
    gpu.return
  }
}
