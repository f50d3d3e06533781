// EXPECT: refuted
// WITH: LLVM 22
// At i = 16 the target reads rows 20 to 23 of a 20-row buffer, a new read outside it.
gpu.module @m {
  gpu.func @k(%src: memref<20x16xf32>, %dst: memref<20x16xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %c20 = arith.constant 20 : index
    %d = xegpu.create_nd_tdesc %dst : memref<20x16xf32> -> !xegpu.tensor_desc<8x16xf32>
    scf.for %i = %c0 to %c20 step %c8 {
      %s = xegpu.create_nd_tdesc %src : memref<20x16xf32> -> !xegpu.tensor_desc<8x16xf32>
      %v = xegpu.load_nd %s[%i, 0] : !xegpu.tensor_desc<8x16xf32> -> vector<8x16xf32>
      xegpu.store_nd %v, %d[%i, 0] : vector<8x16xf32>, !xegpu.tensor_desc<8x16xf32>
    }
    gpu.return
  }
}
