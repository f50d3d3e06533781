// RUN: mlir-opt-22 %s --xegpu-blocking
// IDS: subgroups=1 lanes=1
// EXPECTED: a diagnostic
// ACTUAL: LLVM ERROR: SmallVector unable to grow. Requested capacity (94309187454240) is larger than maximum value for size type (4294967295)
// CLASS: a crash, by xegpu-blocking of LLVM 22.1.8
// FLAW: the input has a layout that does not divide its shape
// CORNERS: not a power of two, rounds
#l0 = #xegpu.layout<inst_data = [2]>
gpu.module @m {
  gpu.func @k(%src: memref<5xf32>, %dst: memref<5xf32>) {
    %v0 = vector.step {layout_result_0 = #l0} : vector<5xindex>
    %v1 = arith.constant 5 : index
    %v2 = vector.create_mask %v1 {layout_result_0 = #l0} : vector<5xi1>
    %v3 = xegpu.load %src[%v0], %v2 <{chunk_size = 1 : i64, layout = #l0}> {layout_result_0 = #l0} : memref<5xf32>, vector<5xindex>, vector<5xi1> -> vector<5xf32>
    %v4 = vector.step {layout_result_0 = #l0} : vector<5xindex>
    %v5 = vector.create_mask %v1 {layout_result_0 = #l0} : vector<5xi1>
    xegpu.store %v3, %dst[%v4], %v5 <{chunk_size = 1 : i64, layout = #l0}> {layout_operand_0 = #l0, layout_operand_2 = #l0, layout_operand_3 = #l0} : vector<5xf32>, memref<5xf32>, vector<5xindex>, vector<5xi1>
    gpu.return
  }
}
