gpu.module @m {
  gpu.func @k(%b: memref<4xi32>, %n: i8) kernel {
    %c0 = arith.constant 0 : index
    %i1 = arith.constant 1 : i32
    %z = llvm.mlir.constant(256 : i32) : i8
    %q = arith.divui %n, %z : i8
    memref.store %i1, %b[%c0] : memref<4xi32>
    gpu.return
  }
}
