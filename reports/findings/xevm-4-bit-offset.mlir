// RUN: mlir-opt-24 %s --convert-xegpu-to-xevm
// IDS: subgroups=1 lanes=16 level=lane
// EXPECTED: %dst[0, 0] = 2
// ACTUAL: %dst[0, 0] = -3
// CLASS: wrong code from valid input, by convert-xegpu-to-xevm of LLVM 24.0.0
// FEATURES: 4-bit type, view
// WITNESS: %dst[0, 0] should be 2, but lane 0 writes -3
// The first op that diverges is xegpu.load_nd.
// The value should have come from %mem[2, 128]; it came from %mem[0, 0], %mem[0, 1], %mem[0, 2], %mem[0, 3].
// 121 cells of %dst differ in this run.
// Before the run, the arguments hold small scrambled values (seed 1).
// ASSUMES: lane-level block ops and matrix products spread their tiles as Intel's hardware does: each lane holds neighbouring columns of every row, or neighbouring rows if the load transposes
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
// ASSUMES: a vector access steps through memory by the strides of its memref, even past the end of a row
// ASSUMES: a 2-D block access works with any pointer, width and pitch; --target checks the hardware's limits
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%mem: memref<6x256xi4>, %dst: memref<16x8xi4>) kernel attributes {known_block_size = array<i32: 16, 1, 1>} {
    %0 = gpu.lane_id
    %subview = memref.subview %mem[2, 128] [2, 128] [1, 1] : memref<6x256xi4> to memref<2x128xi4, strided<[256, 1], offset: 640>>
    %1 = xegpu.create_nd_tdesc %subview : memref<2x128xi4, strided<[256, 1], offset: 640>> -> !xegpu.tensor_desc<2x64xi4>
    %c0 = arith.constant 0 : index
    %2 = xegpu.load_nd %1[0, 0] : !xegpu.tensor_desc<2x64xi4> -> vector<8xi4>
    vector.store %2, %dst[%0, %c0] : memref<16x8xi4>, vector<8xi4>
    gpu.return
  }
}
