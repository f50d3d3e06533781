// EXPECT: refuted
// WITH: LLVM 23 --source-level lane --target-level lane
// The bytes of A are signed in the source and unsigned in the target.
gpu.module @m {
  gpu.func @k(%a: memref<16x32xi8>, %b: memref<16x8xi32>) kernel {
    %c0 = arith.constant 0 : index
    %l = gpu.lane_id
    %x = vector.load %a[%l, %c0] : memref<16x32xi8>, vector<16xi8>
    %y = vector.load %a[%l, %c0] : memref<16x32xi8>, vector<32xi8>
    %z = arith.constant dense<0> : vector<8xi32>
    %r = xegpu.dpas %x, %y, %z : vector<16xi8>, vector<32xi8>, vector<8xi32> -> vector<8xi32>
    vector.store %r, %b[%l, %c0] : memref<16x8xi32>, vector<8xi32>
    gpu.return
  }
}
