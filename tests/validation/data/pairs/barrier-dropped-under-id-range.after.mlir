gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %i7 = arith.constant 7 : i32
    %id = gpu.subgroup_id : index
    %first = arith.cmpi eq, %id, %c0 : index
    scf.if %first {
      memref.store %i7, %a[%c0] : memref<64xi32>
    } {sg_id_range = #xegpu.range<[0, 1]>}
    %x = memref.load %a[%c0] : memref<64xi32>
    memref.store %x, %b[%id] : memref<64xi32>
    gpu.return
  }
}
