// EXPECT: proved
// WITH: LLVM 23 --source-level lane --target-level lane --subgroups 1 --target pvc
// ASSUMING: works at any address
// A subgroup block write needs a pointer that is a multiple of 16 bytes, and this one is 2 past the start
// of %a.
gpu.module @m {
  gpu.func @k(%a: memref<32xi16> {llvm.align = 64 : i64}, %x: i16) kernel {
    %l = gpu.lane_id
    %c1 = arith.constant 1 : index
    %at = arith.addi %l, %c1 : index
    memref.store %x, %a[%at] : memref<32xi16>
    gpu.return
  }
}
