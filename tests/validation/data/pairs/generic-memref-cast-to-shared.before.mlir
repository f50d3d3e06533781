// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// A memref that names no address space may lie in shared memory, so the store is defined.
gpu.module @m {
  gpu.func @k(%a: memref<4xi32>, %b: memref<4xi32>, %c: i1, %x: i32, %y: i32) kernel {
    %c0 = arith.constant 0 : index
    memref.store %x, %b[%c0] : memref<4xi32>
    scf.if %c {
      %s = memref.memory_space_cast %a : memref<4xi32> to memref<4xi32, 3>
      memref.store %x, %s[%c0] : memref<4xi32, 3>
    }
    gpu.return
  }
}
