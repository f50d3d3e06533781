// EXPECT: not-refuted
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 2
// Subgroup 1 may read the cell between the two stores of subgroup 0, so 1 is one of the values that it may
// copy.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %i1 = arith.constant 1 : i32
    %i2 = arith.constant 2 : i32
    %id = gpu.subgroup_id : index
    %first = arith.cmpi eq, %id, %c0 : index
    memref.store %i2, %a[%c0] : memref<64xi32>
    gpu.barrier
    scf.if %first {
      memref.store %i1, %a[%c0] : memref<64xi32>
      memref.store %i2, %a[%c0] : memref<64xi32>
    } else {
      %x = memref.load %a[%c0] : memref<64xi32>
      memref.store %x, %b[%c0] : memref<64xi32>
    }
    gpu.return
  }
}
