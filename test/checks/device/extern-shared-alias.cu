// RUN: %check cuda-extern-shared-alias,cuda-shared-race %s %t

__global__ void twoArrays(double *out, int n) {
  extern __shared__ float weights[];
  extern __shared__ double sums[];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'sums' is used as storage separate from 'weights', but all extern __shared__ arrays start at the same address
  // CHECK-MESSAGES: note: this write to 'sums' destroys an element of 'weights'
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    weights[i] = out[i];
    sums[i] = 0;
  }
  __syncthreads();
  out[threadIdx.x] = weights[threadIdx.x] + sums[threadIdx.x];
}

__device__ float exchange(float own) {
  extern __shared__ float scratch[];
  scratch[threadIdx.x] = own;
  __syncthreads();
  return scratch[0];
}
template <typename T> __global__ void withHelper(T *out) {
  extern __shared__ int kept[];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'kept' is used as storage separate from 'scratch'
  kept[threadIdx.x] = out[threadIdx.x];
  float first = exchange(threadIdx.x);
  out[threadIdx.x] = kept[threadIdx.x] + first;
}
template __global__ void withHelper(int *);
template __global__ void withHelper(long *);

__global__ void carved(float *out, int n) {
  extern __shared__ float front[];
  extern __shared__ int whole[];
  int *back = whole + n;
  if (threadIdx.x < n) {
    front[threadIdx.x] = 1;
    back[threadIdx.x] = 2;
    out[threadIdx.x] = front[threadIdx.x] + back[threadIdx.x];
  }
}

__global__ void oneAfterTheOther(float *out) {
  extern __shared__ float early[];
  extern __shared__ int late[];
  early[threadIdx.x] = 1;
  float sum = early[threadIdx.x];
  late[threadIdx.x] = 2;
  out[threadIdx.x] = sum + late[threadIdx.x];
}

__global__ void twoViews(float *out) {
  extern __shared__ float numbers[];
  extern __shared__ unsigned bits[];
  numbers[threadIdx.x] = out[threadIdx.x];
  bits[threadIdx.x] &= 0x7fffffff;
  out[threadIdx.x] = numbers[threadIdx.x];
}

// The finding is in this kernel, though earlier ones declare the same names.
__global__ void sameNames(float *out) {
  extern __shared__ float early[];
  extern __shared__ int late[];
  // CHECK-MESSAGES: :[[@LINE-1]]:25: warning: 'late' is used as storage separate from 'early'
  early[threadIdx.x] = 1;
  late[threadIdx.x] = 2;
  out[threadIdx.x] = early[threadIdx.x] + late[threadIdx.x];
}
