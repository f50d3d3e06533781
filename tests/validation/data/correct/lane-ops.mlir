// RUN: mlir-opt-22 %s --xegpu-propagate-layout --xegpu-subgroup-distribute
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @column_sums(%src: memref<16x16xf32>, %dst: memref<16xf32>) {
    %t = xegpu.create_nd_tdesc %src : memref<16x16xf32> -> !xegpu.tensor_desc<16x16xf32>
    %v = xegpu.load_nd %t[0, 0] : !xegpu.tensor_desc<16x16xf32> -> vector<16x16xf32>
    %z = arith.constant dense<1.0> : vector<16xf32>
    %r = vector.multi_reduction <add>, %v, %z [0] : vector<16x16xf32> to vector<16xf32>
    %d = xegpu.create_nd_tdesc %dst : memref<16xf32> -> !xegpu.tensor_desc<16xf32>
    xegpu.store_nd %r, %d[0] : vector<16xf32>, !xegpu.tensor_desc<16xf32>
    gpu.return
  }
  gpu.func @constant_left_in_a_warp_region(%dst: memref<16xi32>) {
    %r = arith.constant dense<[1,5,2,7,1,5,2,7,1,5,2,7,1,5,2,9]> : vector<16xi32>
    %d = xegpu.create_nd_tdesc %dst : memref<16xi32> -> !xegpu.tensor_desc<16xi32>
    xegpu.store_nd %r, %d[0] : vector<16xi32>, !xegpu.tensor_desc<16xi32>
    gpu.return
  }
  gpu.func @transposed_b(%a: memref<8x16xf16>, %src: memref<16x8xi32>, %dst: memref<8x16xf32>) {
    %t = xegpu.create_nd_tdesc %src : memref<16x8xi32> -> !xegpu.tensor_desc<16x8xi32>
    %v = xegpu.load_nd %t[0, 0] : !xegpu.tensor_desc<16x8xi32> -> vector<16x8xi32>
    %h = vector.bitcast %v : vector<16x8xi32> to vector<16x16xf16>
    %b = vector.transpose %h, [1,0] : vector<16x16xf16> to vector<16x16xf16>
    %ta = xegpu.create_nd_tdesc %a : memref<8x16xf16> -> !xegpu.tensor_desc<8x16xf16>
    %va = xegpu.load_nd %ta[0, 0] : !xegpu.tensor_desc<8x16xf16> -> vector<8x16xf16>
    %d = xegpu.dpas %va, %b : vector<8x16xf16>, vector<16x16xf16> -> vector<8x16xf32>
    %td = xegpu.create_nd_tdesc %dst : memref<8x16xf32> -> !xegpu.tensor_desc<8x16xf32>
    xegpu.store_nd %d, %td[0, 0] : vector<8x16xf32>, !xegpu.tensor_desc<8x16xf32>
    gpu.return
  }
  gpu.func @bytes(%a: memref<8x32xi8>, %b: memref<32x16xi8>, %dst: memref<8x16xi32>) {
    %t = xegpu.create_nd_tdesc %b : memref<32x16xi8> -> !xegpu.tensor_desc<32x16xi8>
    %v = xegpu.load_nd %t[0, 0] : !xegpu.tensor_desc<32x16xi8> -> vector<32x16xi8>
    %ta = xegpu.create_nd_tdesc %a : memref<8x32xi8> -> !xegpu.tensor_desc<8x32xi8>
    %va = xegpu.load_nd %ta[0, 0] : !xegpu.tensor_desc<8x32xi8> -> vector<8x32xi8>
    %d = xegpu.dpas %va, %v : vector<8x32xi8>, vector<32x16xi8> -> vector<8x16xi32>
    %td = xegpu.create_nd_tdesc %dst : memref<8x16xi32> -> !xegpu.tensor_desc<8x16xi32>
    xegpu.store_nd %d, %td[0, 0] : vector<8x16xi32>, !xegpu.tensor_desc<8x16xi32>
    gpu.return
  }
  gpu.func @loop_and_branch(%a: memref<16xf32>, %dst: memref<16xf32>, %n: index, %c: i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %t = xegpu.create_nd_tdesc %a : memref<16xf32> -> !xegpu.tensor_desc<16xf32>
    %v = xegpu.load_nd %t[0] : !xegpu.tensor_desc<16xf32> -> vector<16xf32>
    %r = scf.for %i = %c0 to %n step %c1 iter_args(%x = %v) -> vector<16xf32> {
      %y = arith.addf %x, %v : vector<16xf32>
      scf.yield %y : vector<16xf32>
    }
    gpu.barrier
    %d = xegpu.create_nd_tdesc %dst : memref<16xf32> -> !xegpu.tensor_desc<16xf32>
    scf.if %c {
    xegpu.store_nd %r, %d[0] : vector<16xf32>, !xegpu.tensor_desc<16xf32>
    }
    gpu.return
  }
  gpu.func @scalar_store(%a: memref<16xf32>, %dst: memref<16xf32>, %f: f32) {
    %c0 = arith.constant 0 : index
    %t = xegpu.create_nd_tdesc %a : memref<16xf32> -> !xegpu.tensor_desc<16xf32>
    %v = xegpu.load_nd %t[0] : !xegpu.tensor_desc<16xf32> -> vector<16xf32>
    memref.store %f, %dst[%c0] : memref<16xf32>
    xegpu.store_nd %v, %t[0] : vector<16xf32>, !xegpu.tensor_desc<16xf32>
    gpu.return
  }
}
