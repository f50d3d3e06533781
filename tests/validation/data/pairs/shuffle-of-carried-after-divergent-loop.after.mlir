gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %i1 = arith.constant 1 : i32
    %i3 = arith.constant 3 : i32
    %l = gpu.lane_id
    %r = scf.for %j = %c0 to %l step %c1 iter_args(%s = %i1) -> i32 {
      %t = arith.muli %s, %i3 : i32
      scf.yield %t : i32
    }
    memref.store %r, %b[%l] : memref<64xi32>
    gpu.return
  }
}
