gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c1 = arith.constant 1 : index
    %id = gpu.subgroup_id : index
    %o = arith.xori %id, %c1 : index
    %s = memref.alloca() : memref<4xi32, 3>
    %x = memref.load %a[%id] : memref<64xi32>
    memref.store %x, %s[%id] : memref<4xi32, 3>
    gpu.barrier memfence [#gpu.address_space<global>]
    %y = memref.load %s[%o] : memref<4xi32, 3>
    memref.store %y, %b[%id] : memref<64xi32>
    gpu.return
  }
}
