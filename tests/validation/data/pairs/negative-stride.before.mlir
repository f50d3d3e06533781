// EXPECT: refuted
// WITH: LLVM 22
// A dynamic stride may be negative (a reversed view); then divsi and divui differ.
gpu.module @m {
  gpu.func @k(%a: memref<4xf32, strided<[?], offset: ?>>, %dst: memref<1xindex>) kernel {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %b, %o, %n, %s = memref.extract_strided_metadata %a : memref<4xf32, strided<[?], offset: ?>> -> memref<f32>, index, index, index
    %r = arith.divsi %s, %c2 : index
    memref.store %r, %dst[%c0] : memref<1xindex>
    gpu.return
  }
}
