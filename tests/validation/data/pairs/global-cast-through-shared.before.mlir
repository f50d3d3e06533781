// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// An address of global memory does not survive a cast to shared memory, whose addresses have 32 bits.
gpu.module @m {
  gpu.func @k(%a: memref<4xi32, 1>, %x: i32) kernel {
    %c0 = arith.constant 0 : index
    memref.store %x, %a[%c0] : memref<4xi32, 1>
    gpu.return
  }
}
