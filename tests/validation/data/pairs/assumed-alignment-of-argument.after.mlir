gpu.module @m {
  gpu.func @k(%b: memref<4xi32> {llvm.align = 64 : i64}, %x: i32) kernel {
    %c0 = arith.constant 0 : index
    %t = memref.assume_alignment %b, 64 : memref<4xi32>
    memref.store %x, %t[%c0] : memref<4xi32>
    gpu.return
  }
}
