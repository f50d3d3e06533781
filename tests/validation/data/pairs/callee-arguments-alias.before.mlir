// EXPECT: refuted
// WITH: LLVM 22
// @k passes one buffer twice, so it stores x before and the old cell after.
gpu.module @m {
  func.func @helper(%a: memref<f32>, %b: memref<f32>, %x: f32) -> f32 {
    memref.store %x, %a[] : memref<f32>
    %v = memref.load %b[] : memref<f32>
    return %v : f32
  }
  gpu.func @k(%p: memref<f32>, %dst: memref<f32>, %x: f32) kernel {
    %v = func.call @helper(%p, %p, %x) : (memref<f32>, memref<f32>, f32) -> f32
    memref.store %v, %dst[] : memref<f32>
    gpu.return
  }
}
