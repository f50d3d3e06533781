gpu.module @m {
  gpu.func @k(%a: memref<4xi32>, %b: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %id = gpu.subgroup_id : index
    %first = arith.cmpi eq, %id, %c0 : index
    scf.if %first {
      "test.fill"(%a) : (memref<4xi32>) -> ()
    }
    %x = memref.load %a[%c0] : memref<4xi32>
    gpu.barrier
    memref.store %x, %b[%id] : memref<4xi32>
    gpu.return
  }
}
