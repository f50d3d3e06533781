gpu.module @m {
  gpu.func @k(%t: memref<4xi32>, %b: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %u = llvm.mlir.undef : i32
    %one = arith.constant 1 : i32
    %two = arith.constant 2 : i32
    memref.store %one, %t[%c0] : memref<4xi32>
    memref.store %two, %t[%c1] : memref<4xi32>
    %x = memref.load %t[%c0] : memref<4xi32>
    %y = memref.load %t[%c1] : memref<4xi32>
    %d = arith.subi %x, %y : i32
    memref.store %d, %b[%c0] : memref<4xi32>
    gpu.return
  }
}
