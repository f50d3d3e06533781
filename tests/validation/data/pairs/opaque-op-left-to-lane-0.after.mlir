gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %l = gpu.lane_id
    %first = arith.cmpi eq, %l, %c0 : index
    scf.if %first {
      "other.count"(%b) : (memref<64xi32>) -> ()
    }
    gpu.return
  }
}
