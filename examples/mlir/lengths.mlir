// Replaces each x with the length of (x, y).
gpu.module @kernels {
  gpu.func @lengths(%xs: memref<4xf32>, %ys: memref<4xf32>) kernel {
    %i = gpu.thread_id x
    %x = memref.load %xs[%i] : memref<4xf32>
    %y = memref.load %ys[%i] : memref<4xf32>
    %xx = arith.mulf %x, %x : f32
    %sum = math.fma %y, %y, %xx : f32
    %length = math.sqrt %sum : f32
    memref.store %length, %xs[%i] : memref<4xf32>
    gpu.return
  }
}
