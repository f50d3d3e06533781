// EXPECT: not-proved
// WITH: LLVM 22 --source-level lane --target-level lane
// Lane 0 does not reach the warp region, so nothing computes its result.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %l = gpu.lane_id
    %high = arith.cmpi uge, %l, %c8 : index
    scf.if %high {
      %r = memref.load %a[%c0] : memref<64xi32>
      memref.store %r, %b[%l] : memref<64xi32>
    }
    gpu.return
  }
}
