// RUN: mlir-opt-22 %s --xegpu-fold-alias-ops
// IDS: subgroups=1 lanes=1
// EXPECTED: %dst[1, 0] = 16
// ACTUAL: %dst[1, 0] = 4
// CLASS: wrong code from sound input, by xegpu-fold-alias-ops of LLVM 22.1.8
// CORNERS: 2-D access, dropped dim
// WITNESS: %dst[1, 0] should be 16, but the output writes 4
// The first op that diverges is xegpu.load_nd.
// The value should have come from %mem[1, 0, 0]; it came from %mem[0, 1, 0].
// 2 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
gpu.module @m {
  gpu.func @k(%mem: memref<4x4x4xi32>, %dst: memref<2x2xi32>) {
    %v0 = memref.subview %mem[0, 0, 0] [4, 1, 4] [1, 1, 1] : memref<4x4x4xi32> to memref<4x4xi32, strided<[16, 1]>>
    %v1 = xegpu.create_nd_tdesc %v0[0, 0] : memref<4x4xi32, strided<[16, 1]>> -> !xegpu.tensor_desc<2x2xi32>
    %v2 = arith.constant 0 : index
    %v3 = xegpu.load_nd %v1 : !xegpu.tensor_desc<2x2xi32> -> vector<2x2xi32>
    vector.store %v3, %dst[%v2, %v2] : memref<2x2xi32>, vector<2x2xi32>
    gpu.return
  }
}
