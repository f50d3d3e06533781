gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>, %n: index) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %i7 = arith.constant 7 : i32
    %id = gpu.subgroup_id : index
    %o = arith.xori %id, %c1 : index
    %x = memref.load %a[%o] : memref<64xi32>
    scf.for %j = %c0 to %n step %c1 {
      memref.store %i7, %a[%id] : memref<64xi32>
      gpu.barrier
      memref.store %x, %b[%id] : memref<64xi32>
      gpu.barrier
    }
    gpu.return
  }
}
