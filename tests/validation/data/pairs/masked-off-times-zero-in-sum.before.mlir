// EXPECT: not-proved
// WITH: LLVM 23
// The source multiplies the masked-off positions by 0 before it sums, and the target sums nothing.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %o = vector.step : vector<4xindex>
    %m = vector.constant_mask [3] : vector<4xi1>
    %x = xegpu.load %a[%o], %m : memref<64xi32>, vector<4xindex>, vector<4xi1> -> vector<4xi32>
    %k = arith.extui %m : vector<4xi1> to vector<4xi32>
    %y = arith.muli %x, %k : vector<4xi32>
    %r = vector.reduction <add>, %y : vector<4xi32> into i32
    memref.store %r, %b[%c0] : memref<64xi32>
    gpu.return
  }
}
