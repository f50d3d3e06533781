// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// With strides [16, 1] and row 1, every width, pitch and column is whole words. The target reads row 0.
gpu.module @m {
  gpu.func @k(%a: memref<8x16xf16, strided<[?, ?]>>, %b: memref<16xi16>, %row: index) kernel {
    %c0 = arith.constant 0 : index
    %d = xegpu.create_nd_tdesc %a : memref<8x16xf16, strided<[?, ?]>> -> !xegpu.tensor_desc<1x16xf16>
    %r = arith.addi %row, %c0 : index
    %x = xegpu.load_nd %d[%r, 0] : !xegpu.tensor_desc<1x16xf16> -> vector<1x16xf16>
    %y = vector.shape_cast %x : vector<1x16xf16> to vector<16xf16>
    %z = vector.bitcast %y : vector<16xf16> to vector<16xi16>
    vector.store %z, %b[%c0] : memref<16xi16>, vector<16xi16>
    gpu.return
  }
}
