// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// A cast to another address space changes the address.
gpu.module @m {
  gpu.func @k(%a: memref<4xi32, 3>, %b: memref<4xindex>) kernel {
    %c0 = arith.constant 0 : index
    %m = memref.memory_space_cast %a : memref<4xi32, 3> to memref<4xi32>
    %i = memref.extract_aligned_pointer_as_index %m : memref<4xi32> -> index
    memref.store %i, %b[%c0] : memref<4xindex>
    gpu.return
  }
}
