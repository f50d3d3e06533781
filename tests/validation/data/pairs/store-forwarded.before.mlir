// EXPECT: proved
// WITH: LLVM 22
// A stored value is forwarded to the load of the same cell.
gpu.module @m {
  gpu.func @k(%a: memref<?xf32>, %dst: memref<?xf32>, %i: index, %x: f32) kernel {
    memref.store %x, %a[%i] : memref<?xf32>
    %v = memref.load %a[%i] : memref<?xf32>
    memref.store %v, %dst[%i] : memref<?xf32>
    gpu.return
  }
}
