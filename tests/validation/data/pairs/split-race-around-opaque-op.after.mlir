gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %i1 = arith.constant 1 : i32
    %id = gpu.subgroup_id : index
    memref.store %i1, %b[%id] : memref<64xi32>
    "other.read"(%b) : (memref<64xi32>) -> ()
    gpu.return
  }
}
