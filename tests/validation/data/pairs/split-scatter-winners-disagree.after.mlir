gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>, %f: f32) kernel {
    %c0 = arith.constant 0 : index
    %key = arith.constant 1234.5 : f32
    %rare = arith.cmpf oeq, %f, %key : f32
    %id = gpu.subgroup_id : index
    %w = arith.index_cast %id : index to i32
    memref.store %w, %a[%c0] : memref<64xi32>
    %x = memref.load %a[%c0] : memref<64xi32>
    scf.if %rare {
      memref.store %x, %b[%id] : memref<64xi32>
    }
    gpu.return
  }
}
