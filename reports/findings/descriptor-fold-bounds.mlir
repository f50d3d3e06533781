// RUN: mlir-opt-22 %s --xegpu-fold-alias-ops
// IDS: subgroups=1 lanes=1
// EXPECTED: %dst[1] = 0
// ACTUAL: %dst[1] = 3
// CLASS: wrong code from sound input, by xegpu-fold-alias-ops of LLVM 22.1.8
// CORNERS: padding, short view
// WITNESS: %dst[1] should be 0, but the output writes 3
// The first op that diverges is xegpu.load_nd.
// The value should have come from no cell of memory; it came from %mem[3].
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
gpu.module @m {
  gpu.func @k(%mem: memref<4xi32>, %dst: memref<2xi32>) {
    %v0 = memref.subview %mem[0] [3] [1] : memref<4xi32> to memref<3xi32, strided<[1]>>
    %v1 = xegpu.create_nd_tdesc %v0[2] : memref<3xi32, strided<[1]>> -> !xegpu.tensor_desc<2xi32>
    %v2 = arith.constant 0 : index
    %v3 = xegpu.load_nd %v1 : !xegpu.tensor_desc<2xi32> -> vector<2xi32>
    vector.store %v3, %dst[%v2] : memref<2xi32>, vector<2xi32>
    gpu.return
  }
}
