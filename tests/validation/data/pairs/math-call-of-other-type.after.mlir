gpu.module @m {
  llvm.func @_Z15__spirv_ocl_expd(f32) -> f32
  gpu.func @k(%b: memref<4xf32>, %x: f32, %y: f32, %z: f32) kernel {
    %c0 = arith.constant 0 : index
    %r = llvm.call @_Z15__spirv_ocl_expd(%x) : (f32) -> f32
    memref.store %r, %b[%c0] : memref<4xf32>
    gpu.return
  }
}
