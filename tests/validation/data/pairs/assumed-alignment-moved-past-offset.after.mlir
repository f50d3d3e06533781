gpu.module @m {
  gpu.func @k(%b: memref<8xi32>, %x: i32) kernel {
    %c0 = arith.constant 0 : index
    %a = memref.subview %b[1] [4] [1] : memref<8xi32> to memref<4xi32, strided<[1], offset: 1>>
    %v = memref.assume_alignment %a, 64 : memref<4xi32, strided<[1], offset: 1>>
    memref.store %x, %v[%c0] : memref<4xi32, strided<[1], offset: 1>>
    gpu.return
  }
}
