// EXPECT: not-refuted
// WITH: LLVM 23
// A contraction may be computed as a chain of fused steps.
gpu.module @m {
  gpu.func @k(%a: memref<4xf32>, %d: memref<4xf32>, %b: memref<4xf32>, %z: f32) kernel {
    %c0 = arith.constant 0 : index
    %x = vector.load %a[%c0] : memref<4xf32>, vector<2xf32>
    %y = vector.load %d[%c0] : memref<4xf32>, vector<2xf32>
    %r = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"], kind = #vector.kind<add>} %x, %y, %z : vector<2xf32>, vector<2xf32> into f32
    memref.store %r, %b[%c0] : memref<4xf32>
    gpu.return
  }
}
