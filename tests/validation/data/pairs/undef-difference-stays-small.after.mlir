gpu.module @m {
  gpu.func @k(%a: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %u = llvm.mlir.undef : i32
    %w = llvm.mlir.undef : i32
    %v = arith.subi %u, %w : i32
    memref.store %v, %a[%c0] : memref<4xi32>
    gpu.return
  }
}
