gpu.module @m {
  gpu.func @k(%a: memref<16x32xi8>, %b: memref<16x8xi32>) kernel {
    %c0 = arith.constant 0 : index
    %l = gpu.lane_id
    %x = vector.load %a[%l, %c0] : memref<16x32xi8>, vector<16xi8>
    %y = vector.load %a[%l, %c0] : memref<16x32xi8>, vector<32xi8>
    %z = arith.constant dense<0> : vector<8xi32>
    %r = "xevm.mma"(%x, %y, %z) <{shape = #xevm.mma_shape<m = 8, n = 16, k = 32>, types = #xevm.mma_types<d = s32, a = u8, b = s8, c = s32>}> : (vector<16xi8>, vector<32xi8>, vector<8xi32>) -> vector<8xi32>
    vector.store %r, %b[%l, %c0] : memref<16x8xi32>, vector<8xi32>
    gpu.return
  }
}
