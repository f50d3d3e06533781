// EXPECT: proved
// WITH: LLVM 22
// x - (-c) and x + c are the same bits.
gpu.module @m {
  gpu.func @k(%src: memref<64xf16>, %dst: memref<64xf16>, %sum: memref<f16>) kernel {
    %c0 = arith.constant 0 : index
    %k = arith.constant dense<4096.0> : vector<64xf16>
    %n = arith.constant dense<-4096.0> : vector<64xf16>
    %v = vector.load %src[%c0] : memref<64xf16>, vector<64xf16>
    %s = arith.subf %v, %n : vector<64xf16>
    %t = arith.subf %s, %k : vector<64xf16>
    vector.store %t, %dst[%c0] : memref<64xf16>, vector<64xf16>
    %r = vector.reduction <add>, %v : vector<64xf16> into f16
    memref.store %r, %sum[] : memref<f16>
    gpu.return
  }
}
