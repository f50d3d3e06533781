gpu.module @m {
  gpu.func @k(%a: memref<4xf32>, %x: f32, %c: i1) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %one = arith.constant 1.0 : f32
    %y = arith.mulf %x, %one fastmath<nnan> : f32
    scf.if %c {
      memref.store %y, %a[%c0] : memref<4xf32>
    }
    memref.store %y, %a[%c1] : memref<4xf32>
    gpu.return
  }
}
