gpu.module @m {
  gpu.func @k(%a: memref<4xf32>, %d: memref<4xf32>, %b: memref<4xf32>, %z: f32) kernel {
    %c0 = arith.constant 0 : index
    %x = vector.load %a[%c0] : memref<4xf32>, vector<2xf32>
    %y = vector.load %d[%c0] : memref<4xf32>, vector<2xf32>
    %xs:2 = vector.to_elements %x : vector<2xf32>
    %ys:2 = vector.to_elements %y : vector<2xf32>
    %t = math.fma %xs#1, %ys#1, %z : f32
    %r = math.fma %xs#0, %ys#0, %t : f32
    memref.store %r, %b[%c0] : memref<4xf32>
    gpu.return
  }
}
