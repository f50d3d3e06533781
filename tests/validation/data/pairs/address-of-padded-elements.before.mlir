// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// A memref of i24 starts at a multiple of four bytes, which need not be a multiple of three.
gpu.module @m {
  gpu.func @k(%a: memref<4xi24>, %b: memref<4xindex>) kernel {
    %c0 = arith.constant 0 : index
    %c3 = arith.constant 3 : index
    %i = memref.extract_aligned_pointer_as_index %a : memref<4xi24> -> index
    %r = arith.remui %i, %c3 : index
    memref.store %r, %b[%c0] : memref<4xindex>
    gpu.return
  }
}
