// EXPECT: proved
// WITH: LLVM 22
// upper_bound limits the subgroup id.
gpu.module @m {
  gpu.func @k(%dst: memref<8xindex>) kernel {
    %id = gpu.subgroup_id upper_bound 8 : index
    %c0 = arith.constant 0 : index
    %j = arith.addi %id, %c0 : index
    memref.store %j, %dst[%j] : memref<8xindex>
    gpu.return
  }
}
