// EXPECT: proved
// WITH: LLVM 23 --source-level lane --target-level lane
// ASSUMING: past the width of an xor shuffle
// Only the first 2 lanes may take part in a shuffle of width 2, and the source defines all 16 results.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %i1 = arith.constant 1 : i32
    %i16 = arith.constant 16 : i32
    %l = gpu.lane_id
    %x = memref.load %a[%l] : memref<64xi32>
    %y, %ok = gpu.shuffle xor %x, %i1, %i16 : i32
    memref.store %y, %b[%l] : memref<64xi32>
    gpu.return
  }
}
