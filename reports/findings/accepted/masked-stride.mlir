// RUN: mlir-opt-22 %s --fold-memref-alias-ops
// IDS: subgroups=1 lanes=1
// EXPECTED: %dst[1] = 2
// ACTUAL: %dst[1] = 1
// CLASS: bad input accepted, by fold-memref-alias-ops of LLVM 22.1.8
// FLAW: the input has a masked access along a dimension whose stride is not 1
// CORNERS: strided view
// WITNESS: %dst[1] should be 2, but the output writes 1
// The first op that diverges is vector.maskedload.
// The value should have come from %mem[0, 2]; it came from %mem[0, 1].
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
gpu.module @m {
  gpu.func @k(%mem: memref<4x4xi32>, %dst: memref<2xi32>) {
    %v0 = memref.subview %mem[0, 0] [4, 2] [1, 2] : memref<4x4xi32> to memref<4x2xi32, strided<[4, 2]>>
    %v1 = arith.constant 0 : index
    %v2 = vector.constant_mask [2] : vector<2xi1>
    %v3 = arith.constant dense<-1> : vector<2xi32>
    %v4 = vector.maskedload %v0[%v1, %v1], %v2, %v3 : memref<4x2xi32, strided<[4, 2]>>, vector<2xi1>, vector<2xi32> into vector<2xi32>
    vector.store %v4, %dst[%v1] : memref<2xi32>, vector<2xi32>
    gpu.return
  }
}
