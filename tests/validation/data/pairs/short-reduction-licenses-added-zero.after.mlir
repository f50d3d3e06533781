gpu.module @m {
  gpu.func @k(%b: memref<4xf32>, %x: f32, %y: f32, %z: f32) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %v = vector.from_elements %x, %y : vector<2xf32>
    %s = vector.reduction <add>, %v : vector<2xf32> into f32
    memref.store %s, %b[%c0] : memref<4xf32>
    %r = arith.addf %x, %y : f32
    %zero = arith.constant 0.0 : f32
    %t = arith.addf %r, %zero : f32
    memref.store %t, %b[%c1] : memref<4xf32>
    gpu.return
  }
}
