// EXPECT: proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// ASSUMING: names no address space
gpu.module @m {
  gpu.func @k(%a: memref<4xi32>, %x: i32) kernel {
    %c0 = arith.constant 0 : index
    memref.store %x, %a[%c0] : memref<4xi32>
    gpu.return
  }
}
