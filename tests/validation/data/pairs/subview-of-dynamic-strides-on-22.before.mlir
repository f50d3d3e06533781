// EXPECT: proved
// WITH: LLVM 22 --source-level subgroup --target-level subgroup --subgroups 1
// Either unit dimension fits the type. LLVM 22 keeps the second, and later releases keep the first.
func.func @k(%m: memref<2x4x33xf32>, %o: memref<1xindex>) {
  %c0 = arith.constant 0 : index
  %c = memref.cast %m : memref<2x4x33xf32> to memref<?x?x?xf32>
  %v = memref.subview %c[0, 0, 0] [1, 1, 32] [1, 1, 1] : memref<?x?x?xf32> to memref<1x32xf32, strided<[?, 1]>>
  %b, %off, %s:2, %t:2 = memref.extract_strided_metadata %v : memref<1x32xf32, strided<[?, 1]>> -> memref<f32>, index, index, index, index, index
  memref.store %t#0, %o[%c0] : memref<1xindex>
  return
}
