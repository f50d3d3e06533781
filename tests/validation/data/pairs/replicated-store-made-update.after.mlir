gpu.module @m {
  gpu.func @k(%b: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %i0 = arith.constant 0 : i32
    %i1 = arith.constant 1 : i32
    memref.store %i0, %b[%c0] : memref<4xi32>
    %x = memref.load %b[%c0] : memref<4xi32>
    %y = arith.addi %x, %i1 : i32
    memref.store %y, %b[%c0] : memref<4xi32>
    gpu.return
  }
}
