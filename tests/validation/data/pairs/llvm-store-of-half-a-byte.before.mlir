// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// An llvm.store of an i4 writes a whole byte, and so the next element too.
gpu.module @m {
  gpu.func @k(%a: memref<2xi4>, %x: i4) kernel {
    %c0 = arith.constant 0 : index
    memref.store %x, %a[%c0] : memref<2xi4>
    gpu.return
  }
}
