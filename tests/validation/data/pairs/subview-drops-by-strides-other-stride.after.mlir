module {
  func.func @f(%arg0: memref<?x?x?x8xf32>, %arg1: memref<1xindex>) {
    %c0 = arith.constant 0 : index
    %base_buffer, %offset, %sizes:4, %strides:4 = memref.extract_strided_metadata %arg0 : memref<?x?x?x8xf32> -> memref<f32>, index, index, index, index, index, index, index, index, index
    memref.store %strides#0, %arg1[%c0] : memref<1xindex>
    return
  }
}
