gpu.module @m {
  gpu.func @k(%b: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %u = llvm.mlir.undef : i32
    %ten = arith.constant 10 : i32
    %large = arith.constant 999 : i32
    %y = "other.copy"(%u) : (i32) -> i32
    %low = arith.cmpi slt, %y, %ten : i32
    %d = arith.select %low, %large, %ten : i32
    memref.store %d, %b[%c0] : memref<4xi32>
    gpu.return
  }
}
