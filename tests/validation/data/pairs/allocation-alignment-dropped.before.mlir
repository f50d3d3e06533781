// EXPECT: not-proved
// WITH: LLVM 23
// The accesses promise 64-byte alignment, which only the attribute of the allocation gave.
gpu.module @m {
  gpu.func @k(%a: memref<4xi32>, %b: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %s = memref.alloca() {alignment = 64} : memref<4xi32, 3>
    %x = vector.load %a[%c0] : memref<4xi32>, vector<4xi32>
    vector.store %x, %s[%c0] {alignment = 64} : memref<4xi32, 3>, vector<4xi32>
    %r = vector.load %s[%c0] {alignment = 64} : memref<4xi32, 3>, vector<4xi32>
    vector.store %r, %b[%c0] : memref<4xi32>, vector<4xi32>
    gpu.return
  }
}
