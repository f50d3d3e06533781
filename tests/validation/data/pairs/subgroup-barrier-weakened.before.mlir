// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 4
// The barrier no longer orders global memory, through which the subgroups talk.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>, %f: f32) kernel {
    %c1 = arith.constant 1 : index
    %i7 = arith.constant 7 : i32
    %key = arith.constant 1234.5 : f32
    %rare = arith.cmpf oeq, %f, %key : f32
    %id = gpu.subgroup_id : index
    %o = arith.xori %id, %c1 : index
    memref.store %i7, %a[%id] : memref<64xi32>
    gpu.barrier
    %x = memref.load %a[%o] : memref<64xi32>
    scf.if %rare {
      memref.store %x, %b[%id] : memref<64xi32>
    }
    gpu.return
  }
}
