// RUN: mlir-opt-22 %s --xegpu-fold-alias-ops
// IDS: subgroups=1 lanes=1
// EXPECTED: the kernel compiles
// ACTUAL: segmentation fault in mlir::IntegerAttr::getInt
// CLASS: a crash, by xegpu-fold-alias-ops of LLVM 22.1.8
// CORNERS: 2-D access, offsets on the access
gpu.module @m {
  gpu.func @k(%mem: memref<4x4xi32>, %dst: memref<2x2xi32>) {
    %v0 = memref.subview %mem[0, 0] [4, 4] [1, 1] : memref<4x4xi32> to memref<4x4xi32, strided<[4, 1]>>
    %v1 = xegpu.create_nd_tdesc %v0 : memref<4x4xi32, strided<[4, 1]>> -> !xegpu.tensor_desc<2x2xi32>
    %v2 = arith.constant 0 : index
    %v3 = xegpu.load_nd %v1[0, 0] : !xegpu.tensor_desc<2x2xi32> -> vector<2x2xi32>
    vector.store %v3, %dst[%v2, %v2] : memref<2x2xi32>, vector<2x2xi32>
    gpu.return
  }
}
