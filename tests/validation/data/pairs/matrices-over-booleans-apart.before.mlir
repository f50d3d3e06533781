// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// Each i1 of a memref takes a byte, so the second matrix starts at byte 8, past the first, and not at byte 1.
gpu.module @m {
  gpu.func @k(%b: memref<1x1xi8>, %x: vector<1x1xi8>, %y: vector<1x1xi8>) kernel {
    %c0 = arith.constant 0 : index
    %s = memref.alloca() : memref<64xi1, 3>
    %m = xegpu.create_mem_desc %s : memref<64xi1, 3> -> !xegpu.mem_desc<2x4xi8>
    %h = memref.subview %s[8] [32] [1] : memref<64xi1, 3> to memref<32xi1, strided<[1], offset: 8>, 3>
    %n = xegpu.create_mem_desc %h : memref<32xi1, strided<[1], offset: 8>, 3> -> !xegpu.mem_desc<2x2xi8>
    xegpu.store_matrix %x, %m[0, 1] : vector<1x1xi8>, !xegpu.mem_desc<2x4xi8>
    xegpu.store_matrix %y, %n[0, 0] : vector<1x1xi8>, !xegpu.mem_desc<2x2xi8>
    %z = xegpu.load_matrix %m[0, 1] : !xegpu.mem_desc<2x4xi8> -> vector<1x1xi8>
    vector.store %z, %b[%c0, %c0] : memref<1x1xi8>, vector<1x1xi8>
    gpu.return
  }
}
