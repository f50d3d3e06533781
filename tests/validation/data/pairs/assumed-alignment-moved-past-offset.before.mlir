// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// After lowering, the promise is about the first element of the view, which lies 4 bytes past a multiple of
// 64.
gpu.module @m {
  gpu.func @k(%b: memref<8xi32>, %x: i32) kernel {
    %c0 = arith.constant 0 : index
    %a = memref.assume_alignment %b, 64 : memref<8xi32>
    %v = memref.subview %a[1] [4] [1] : memref<8xi32> to memref<4xi32, strided<[1], offset: 1>>
    memref.store %x, %v[%c0] : memref<4xi32, strided<[1], offset: 1>>
    gpu.return
  }
}
