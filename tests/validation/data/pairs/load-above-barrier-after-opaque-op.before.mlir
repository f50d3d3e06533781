// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 2
// Subgroup 0 fills %a with an unknown op. The load that the barrier ordered after it now comes before the
// barrier.
gpu.module @m {
  gpu.func @k(%a: memref<4xi32>, %b: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %id = gpu.subgroup_id : index
    %first = arith.cmpi eq, %id, %c0 : index
    scf.if %first {
      "test.fill"(%a) : (memref<4xi32>) -> ()
    }
    gpu.barrier
    %x = memref.load %a[%c0] : memref<4xi32>
    memref.store %x, %b[%id] : memref<4xi32>
    gpu.return
  }
}
