// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// An address of global memory does not survive a cast to shared memory, whose addresses have 32 bits.
gpu.module @m {
  gpu.func @k(%a: memref<4xi32>, %b: memref<4xindex>) kernel {
    %c0 = arith.constant 0 : index
    %i = memref.extract_aligned_pointer_as_index %a : memref<4xi32> -> index
    memref.store %i, %b[%c0] : memref<4xindex>
    gpu.return
  }
}
