// RUN: mlir-opt-24 %s --convert-vector-to-xegpu
// IDS: subgroups=1 lanes=1
// EXPECTED: the output behaves as the input does
// ACTUAL: the output has undefined behaviour: xegpu.load_nd takes an address in shared memory for one in global memory
// CLASS: wrong code from valid input, by convert-vector-to-xegpu of LLVM 24.0.0
// FEATURES: named space, shared memory
// WITNESS: the output has undefined behaviour: xegpu.load_nd takes an address in shared memory for one in global memory
// The first op that diverges is vector.load.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: where the pass makes block accesses, each vector.load or vector.store of the input stays within the shape of its memref
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%mem: memref<4x4xi32, #gpu.address_space<workgroup>>, %dst: memref<2xi32>) {
    %c0 = arith.constant 0 : index
    %0 = vector.load %mem[%c0, %c0] : memref<4x4xi32, #gpu.address_space<workgroup>>, vector<2xi32>
    vector.store %0, %dst[%c0] : memref<2xi32>, vector<2xi32>
    gpu.return
  }
}
