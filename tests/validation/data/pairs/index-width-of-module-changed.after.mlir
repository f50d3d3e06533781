gpu.module @m attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {
  gpu.func @k(%b: memref<4xindex>) kernel {
    %c0 = arith.constant 0 : index
    %c4294967296 = arith.constant 4294967296 : index
    memref.store %c4294967296, %b[%c0] : memref<4xindex>
    gpu.return
  }
}
