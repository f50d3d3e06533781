// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// The result type shows that the subview keeps dimension 0, whose stride is the width of %a, and not 1.
gpu.module @m {
  gpu.func @k(%a: memref<4x?xf32>, %b: memref<4xindex>) kernel {
    %c0 = arith.constant 0 : index
    %v = memref.subview %a[0, 0] [1, 1] [1, 1] : memref<4x?xf32> to memref<1xf32, strided<[?]>>
    %base, %o, %size, %stride = memref.extract_strided_metadata %v : memref<1xf32, strided<[?]>> -> memref<f32>, index, index, index
    %s = arith.addi %stride, %c0 : index
    memref.store %s, %b[%c0] : memref<4xindex>
    gpu.return
  }
}
