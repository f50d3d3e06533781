gpu.module @m {
  gpu.func @k(%b: memref<4xf16>, %x: f16) kernel {
    %c0 = arith.constant 0 : index
    %big = arith.constant 128.0 : f16
    %minus = arith.constant -65504.0 : f16
    %n = arith.negf %minus : f16
    %m = arith.negf %x : f16
    %t = math.fma %m, %big, %n : f16
    %r = arith.negf %t : f16
    memref.store %r, %b[%c0] : memref<4xf16>
    gpu.return
  }
}
