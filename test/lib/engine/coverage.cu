// RUN: %check cuda-out-of-bounds,cuda-shared-race %s %t
// RUN: not cuda-tidy --strict-kernels --verbose %s -- 2>&1 | FileCheck %s --implicit-check-not="run in part"
// CHECK: kernel 'many': run{{$}}
// CHECK: 3 kernels run, 0 in part

// A small template has all its instantiations run.
template <int Threads> __global__ void many(float *out) {
  __shared__ float part[40];
  part[threadIdx.x + (Threads == 23 ? 30 : 0)] = 1;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: thread {{.*}} past the end of 'part'
}
template <int Threads> void launchMany(float *out) {
  many<Threads><<<1, Threads>>>(out);
  if constexpr (Threads > 1)
    launchMany<Threads - 1>(out);
}
void allOfThem(float *out) { launchMany<40>(out); }

// Each call of a wrapper is a launch of its own.
__global__ void shifted(int by) {
  __shared__ int part[64];
  part[threadIdx.x + by] = 1;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: thread {{.*}} past the end of 'part'
}
static void shift(int by) { shifted<<<1, 32>>>(by); }
void shiftOften() {
  shift(0), shift(1), shift(2), shift(3), shift(4), shift(5);
  shift(33);
}

__global__ void aligned(float *out) {
  __shared__ alignas(16) float part[64];
  part[threadIdx.x] = out[threadIdx.x];
  out[threadIdx.x] = part[63 - threadIdx.x];
  // CHECK-MESSAGES: :[[@LINE-1]]:22: warning: thread {{.*}} reads 'part
}
void launchAligned(float *out) { aligned<<<1, 64>>>(out); }
