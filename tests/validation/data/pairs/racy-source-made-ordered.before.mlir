// EXPECT: not-refuted
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 3
// The subgroups of the source race for the cell, and the target lets the middle one win.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %id = gpu.subgroup_id : index
    %is = arith.cmpi eq, %id, %c1 : index
    %x = arith.extui %is : i1 to i32
    memref.store %x, %b[%c0] : memref<64xi32>
    gpu.return
  }
}
