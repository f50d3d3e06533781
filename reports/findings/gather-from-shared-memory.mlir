// RUN: mlir-opt-24 %s --convert-vector-to-xegpu
// IDS: subgroups=1 lanes=1
// EXPECTED: the output behaves as the input does
// ACTUAL: the output has undefined behaviour: xegpu.load takes an address in shared memory for one in global memory
// CLASS: wrong code from valid input, by convert-vector-to-xegpu of LLVM 24.0.0
// FEATURES: shared memory
// WITNESS: the output has undefined behaviour: xegpu.load takes an address in shared memory for one in global memory
// The first op that diverges is vector.gather.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%mem: memref<4x4xi32, 3>, %dst: memref<4xi32>) {
    %cst = arith.constant dense<[3, 2, 1, 0]> : vector<4xindex>
    %cst_0 = arith.constant dense<true> : vector<4xi1>
    %c0 = arith.constant 0 : index
    %cst_1 = arith.constant dense<-1> : vector<4xi32>
    %0 = vector.gather %mem[%c0, %c0] [%cst], %cst_0, %cst_1 : memref<4x4xi32, 3>, vector<4xindex>, vector<4xi1>, vector<4xi32> into vector<4xi32>
    vector.store %0, %dst[%c0] : memref<4xi32>, vector<4xi32>
    gpu.return
  }
}
