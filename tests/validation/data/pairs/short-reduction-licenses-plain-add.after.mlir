gpu.module @m {
  gpu.func @k(%b: memref<4xf32>, %x: f32, %y: f32, %z: f32) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0.0 : f32
    %v = vector.broadcast %x : f32 to vector<1xf32>
    %s = vector.reduction <add>, %v, %zero : vector<1xf32> into f32
    memref.store %s, %b[%c0] : memref<4xf32>
    %n = arith.negf %y : f32
    memref.store %x, %b[%c1] : memref<4xf32>
    gpu.return
  }
}
