gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>, %n: index) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %id = gpu.subgroup_id : index
    scf.for %j = %c0 to %n step %c1 {
      %x = arith.index_cast %j : index to i32
      %at = arith.addi %j, %id : index
      memref.store %x, %b[%at] : memref<64xi32>
    }
    gpu.return
  }
}
