gpu.module @m {
  gpu.func @k(%a: memref<?x?xi32>, %b: memref<4xindex>, %i: index) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %ok = arith.cmpi ule, %i, %c1 : index
    scf.if %ok {
      %d = memref.dim %a, %i : memref<?x?xi32>
      memref.store %d, %b[%c0] : memref<4xindex>
    }
    gpu.return
  }
}
