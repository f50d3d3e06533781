// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// The source stores a difference of 0, whatever the undefined value is. The target stores -1.
gpu.module @m {
  gpu.func @k(%t: memref<4xi32>, %b: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %u = llvm.mlir.undef : i32
    %one = arith.constant 1 : i32
    %two = arith.constant 2 : i32
    memref.store %u, %t[%c0] : memref<4xi32>
    memref.store %u, %t[%c1] : memref<4xi32>
    %x = memref.load %t[%c0] : memref<4xi32>
    %y = memref.load %t[%c1] : memref<4xi32>
    %d = arith.subi %x, %y : i32
    memref.store %d, %b[%c0] : memref<4xi32>
    gpu.return
  }
}
