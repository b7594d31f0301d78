// RUN: %check cuda-shared-race,cuda-divergent-barrier %s %t
// RUN: cuda-tidy --cuda-path=none --config="{Checks: '-*,cuda-shared-race', CheckOptions: {cuda-shared-race.WarnOnBenign: false}}" %s -- > %t.out || true
// RUN: grep warning: %t.out | count 1

__global__ void acrossVote(int *values) {
  __shared__ int stage[32];
  stage[threadIdx.x] = values[threadIdx.x];
  int any = __any_sync(~0u, values[threadIdx.x]);
  values[threadIdx.x] = any + stage[threadIdx.x ^ 1];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} put __syncwarp() between the two accesses (undefined, but works on today's GPUs)
}
__global__ void halves(int *values) {
  __shared__ int stage[32];
  stage[threadIdx.x] = values[threadIdx.x];
  __syncwarp(threadIdx.x < 16 ? 0xffffu : 0xffff0000u);
  values[threadIdx.x] = stage[threadIdx.x ^ 1];
  values[threadIdx.x] += stage[threadIdx.x ^ 16];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: thread 0 reads 'stage[16]'
}
__device__ void waitAtBar() {}
__global__ void onlyByName(int *values) {
  __shared__ int stage[64];
  int pass = 0;
again:
  if (++pass < 3)
    goto again;
  stage[threadIdx.x] = pass + threadIdx.x;
  waitAtBar();
  values[threadIdx.x] = stage[63 - threadIdx.x];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: thread 0 reads 'stage[63]' while thread 63 may still be writing it; put __syncthreads() between the two accesses [cuda
}
__global__ void twoPlaces() {
  if (threadIdx.x < 32)
    asm volatile("barrier.sync 0;");
  else
    asm volatile("barrier.sync 0;");
}
__global__ void meetsAnother() {
  if (threadIdx.x < 32)
    __syncthreads();
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} move the barrier out of the condition [cuda
  __syncthreads();
}
void launch(int *values) {
  acrossVote<<<1, 32>>>(values);
  halves<<<1, 32>>>(values);
  onlyByName<<<1, 64>>>(values);
  twoPlaces<<<1, 64>>>();
  meetsAnother<<<1, 64>>>();
}
