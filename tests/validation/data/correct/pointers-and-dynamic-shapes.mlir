// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute --xegpu-blocking
// Updates in place, where the rows are an unknown distance apart.
#a = #xegpu.layout<sg_layout = [2, 2], sg_data = [4, 8], inst_data = [2, 8]>
!t = !xegpu.tensor_desc<8x16xf32, #a>
gpu.module @m {
  gpu.func @dynamic_memref(%buffer: memref<?x?xf32>, %y: index, %x: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rows = memref.dim %buffer, %c0 : memref<?x?xf32>
    %columns = memref.dim %buffer, %c1 : memref<?x?xf32>
    %t = xegpu.create_nd_tdesc %buffer, shape: [%rows, %columns], strides: [%columns, %c1] : memref<?x?xf32> -> !t
    %v = xegpu.load_nd %t[%y, %x] <{layout = #a}> : !t -> vector<8x16xf32>
    %w = math.sqrt %v {layout_result_0 = #a} : vector<8x16xf32>
    xegpu.store_nd %w, %t[%y, %x] <{layout = #a}> : vector<8x16xf32>, !t
    gpu.return
  }
  gpu.func @raw_pointer(%base: i64, %rows: index, %columns: index, %pitch: index, %y: index) {
    %c1 = arith.constant 1 : index
    %skip = arith.constant 256 : i64
    %pointer = arith.addi %base, %skip : i64
    %t = xegpu.create_nd_tdesc %pointer, shape: [%rows, %columns], strides: [%pitch, %c1] : i64 -> !t
    %v = xegpu.load_nd %t[%y, %c1] <{layout = #a}> : !t -> vector<8x16xf32>
    %w = arith.negf %v {layout_result_0 = #a} : vector<8x16xf32>
    xegpu.store_nd %w, %t[%y, %c1] <{layout = #a}> : vector<8x16xf32>, !t
    gpu.return
  }
}
