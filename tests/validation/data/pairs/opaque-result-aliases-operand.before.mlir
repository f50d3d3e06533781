// EXPECT: not-proved
// WITH: LLVM 23
// The unknown op may give a view of its operand, so the load cannot move above the store.
gpu.module @m {
  gpu.func @k(%a: memref<4xi32>, %b: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %i7 = arith.constant 7 : i32
    %v = "other.view"(%a) : (memref<4xi32>) -> memref<4xi32>
    memref.store %i7, %v[%c0] : memref<4xi32>
    %x = memref.load %a[%c0] : memref<4xi32>
    memref.store %x, %b[%c0] : memref<4xi32>
    gpu.return
  }
}
