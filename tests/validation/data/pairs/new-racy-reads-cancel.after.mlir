gpu.module @m {
  gpu.func @k(%a: memref<4xi32>, %b: memref<4xi32>) kernel {
    %c1 = arith.constant 1 : index
    %i5 = arith.constant 5 : i32
    %id = gpu.subgroup_id : index
    %other = arith.xori %id, %c1 : index
    %x = memref.load %a[%other] : memref<4xi32>
    %y = memref.load %a[%other] : memref<4xi32>
    %d = arith.subi %x, %y : i32
    memref.store %i5, %a[%id] : memref<4xi32>
    memref.store %d, %b[%id] : memref<4xi32>
    gpu.return
  }
}
