// RUN: mlir-opt-24 %s --convert-xegpu-to-xevm
// IDS: subgroups=1 lanes=16 level=lane
// EXPECTED: %dst[0, 1] = 0
// ACTUAL: %dst[0, 1] = 16
// CLASS: wrong code from valid input, by convert-xegpu-to-xevm of LLVM 24.0.0
// FEATURES: offset past 32 bits, padding
// WITNESS: %dst[0, 1] should be 0, but lane 0 writes 16
// The first op that diverges is xegpu.load_nd.
// The value should have come from no cell of memory; it came from %mem[1, 0].
// 31 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: lane-level block ops and matrix products spread their tiles as Intel's hardware does: each lane holds neighbouring columns of every row, or neighbouring rows if the load transposes
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
// ASSUMES: a vector access steps through memory by the strides of its memref, even past the end of a row
// ASSUMES: a 2-D block access works with any pointer, width and pitch; --target checks the hardware's limits
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%mem: memref<2x16xi32>, %dst: memref<16x2xi32>) kernel attributes {known_block_size = array<i32: 16, 1, 1>} {
    %0 = gpu.lane_id
    %1 = xegpu.create_nd_tdesc %mem : memref<2x16xi32> -> !xegpu.tensor_desc<2x16xi32>
    %c0 = arith.constant 0 : index
    %2 = xegpu.load_nd %1[4294967296, 0] : !xegpu.tensor_desc<2x16xi32> -> vector<2xi32>
    vector.store %2, %dst[%0, %c0] : memref<16x2xi32>, vector<2xi32>
    gpu.return
  }
}
