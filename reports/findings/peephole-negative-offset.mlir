// RUN: mlir-opt-24 %s --xegpu-optimize-peephole
// IDS: subgroups=1 lanes=16
// EXPECTED: %dst[0, 3] = 1
// ACTUAL: %dst[0, 3] = 0
// CLASS: wrong code from valid input, by xegpu-optimize-peephole of LLVM 24.0.0
// FEATURES: lane_data above 1, narrow type, negative offsets, padding
// WITNESS: %dst[0, 3] should be 1, but the output writes 0
// The first op that diverges is xegpu.load_nd.
// The value should have come from %src[0, 1]; it came from no cell of memory.
// 223 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
// ASSUMES: a mem_desc starts at the first element of its memref, and without a mem_layout it is row-major
// ASSUMES: a memref argument that names no address space lies in global memory
#l0 = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 2]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<16x16xf16>, %dst: !xegpu.mem_desc<16x16xf16>) {
    %0 = xegpu.create_nd_tdesc %src : memref<16x16xf16> -> !xegpu.tensor_desc<16x16xf16, #l0>
    %1 = xegpu.load_nd %0[0, -2] <{layout = #l0}> : !xegpu.tensor_desc<16x16xf16, #l0> -> vector<16x16xf16>
    %c0 = arith.constant 0 : index
    xegpu.store_matrix %1, %dst[%c0, %c0] <{layout = #l0}> : vector<16x16xf16>, !xegpu.mem_desc<16x16xf16>, index, index
    gpu.return
  }
}
