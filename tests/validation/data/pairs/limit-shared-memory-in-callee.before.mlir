// EXPECT: refuted
// WITH: LLVM 23 --target pvc
// The kernel and its callee hold 600,000 bytes of shared memory together.
gpu.module @m {
  func.func @inner() {
    %t = memref.alloca() : memref<300000xi8, 3>
    "test.use"(%t) : (memref<300000xi8, 3>) -> ()
    return
  }
  gpu.func @k() kernel {
    %s = memref.alloca() : memref<300000xi8, 3>
    "test.use"(%s) : (memref<300000xi8, 3>) -> ()
    func.call @inner() : () -> ()
    "test.use"(%s) : (memref<300000xi8, 3>) -> ()
    gpu.return
  }
}
