// EXPECT: proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// Either unit dimension fits the type. With a static outer stride, MLIR drops the first.
func.func @f(%m: memref<?x?x?x8xf32>, %o: memref<1xindex>) {
  %c0 = arith.constant 0 : index
  %v = memref.subview %m[0, 0, 0, 0] [1, 1, 2, 8] [1, 1, 1, 1] : memref<?x?x?x8xf32> to memref<1x2x8xf32, strided<[?, 8, 1]>>
  %b, %off, %s:3, %t:3 = memref.extract_strided_metadata %v : memref<1x2x8xf32, strided<[?, 8, 1]>> -> memref<f32>, index, index, index, index, index, index, index
  memref.store %t#0, %o[%c0] : memref<1xindex>
  return
}
