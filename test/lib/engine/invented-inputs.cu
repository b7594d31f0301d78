// Correct programs, which the values that are made up for them would make look wrong.
// RUN: cuda-tidy --cuda-path=none --strict %s -- | count 0

#include <cstdio>
#include <cstdlib>
#include <vector>

// The first passes of these loops look like steps of one.
__global__ void ring(int *out) {
  int cells[19] = {}, at = 0;
  for (int pass = 0; pass < 1000; ++pass) {
    int next = at + 1;
    if (next >= 19)
      next -= 19;
    cells[at] += pass;
    at = next;
  }
  out[threadIdx.x] = cells[0];
}
__global__ void rotation(int *out) {
  int planes[3] = {}, first = 0, second = 1, third = 2;
  for (int pass = 0; pass < 1000; ++pass) {
    planes[first] += pass;
    int spare = first;
    first = second, second = third, third = spare;
  }
  out[threadIdx.x] = planes[0];
}
__global__ void follow(const int *keys, const int *next, int *at) {
  if (keys[threadIdx.x] == 1)
    at[0] = next[at[0] + threadIdx.x];
}
void loops(int *out, const int *keys, const int *next) {
  ring<<<1, 32>>>(out);
  rotation<<<1, 32>>>(out);
  follow<<<1, 64>>>(keys, next, out);
}

template <int Value> __global__ void fill(int *values) { values[threadIdx.x] = Value; }
__global__ void add(const int *values, int *out) { out[threadIdx.x] += values[threadIdx.x]; }
void selected(int kind, int passes, int *out) {
  int *values, *looped;
  cudaMalloc(&values, 32 * sizeof(int));
  switch (kind) {
  case 4:
    fill<4><<<1, 32>>>(values);
    break;
  case 5:
    fill<5><<<1, 32>>>(values);
    break;
  }
  add<<<1, 32>>>(values, out);
  cudaMalloc(&looped, 32 * sizeof(int));
  for (int pass = 0; pass < passes / 4096; ++pass)
    fill<1><<<1, 32>>>(looped);
  add<<<1, 32>>>(looped, out);
  cudaFree(values);
  cudaFree(looped);
}

// Two statics of one name.
static std::vector<cudaStream_t> &streams() { static std::vector<cudaStream_t> all; return all; }
static std::vector<cudaEvent_t> &events() { static std::vector<cudaEvent_t> all; return all; }
void destroyFirst() {
  cudaStreamDestroy(streams()[0]);
  cudaEventDestroy(events()[0]);
}

#define AGAIN(call) if ((call) != cudaSuccess) printf("%s %d", cudaGetErrorString(call), (call))
void callsAgainOnFailure(float *values) { AGAIN(cudaFree(values)); }

static bool verify(const float *values) { return values[0] == 1; }
void givesUp(const float *host, float limit) {
  float *values;
  cudaMalloc(&values, sizeof(float));
  if (!verify(host))
    return;
  if (host[1] < limit) {
    puts("FAILED");
    return;
  }
  cudaFree(values);
}

void sizesFromTable(const float *host) {
  const size_t bytes[] = {1024, 4096};
  float *values;
  cudaMalloc(&values, bytes[1]);
  for (size_t each : bytes)
    cudaMemcpy(values, host, each, cudaMemcpyHostToDevice);
  cudaFree(values);
}

__global__ void halve(int *values) {
  values += blockIdx.x * blockDim.x;
  for (int stride = 1; stride < blockDim.x; stride *= 2) {
    if (threadIdx.x % (2 * stride) == 0)
      values[threadIdx.x] += values[threadIdx.x + stride];
    __syncthreads();
  }
}
__global__ void raise(int *out) {
  __shared__ int flag;
  if (threadIdx.x >= 64)
    atomicExch(&flag, 1);
  if (threadIdx.x < 32)
    flag = 1;
  __syncthreads();
  out[threadIdx.x] = flag;
}
void raisedTwoWays(int *out) { raise<<<1, 128>>>(out); }

// Strides keep the rows apart.
__global__ void fillRows(float *out, int columns, int row, int plane) {
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    out[blockIdx.y * plane + blockIdx.x * row + i] = i;
}
void strided(float *out, int columns, int rows, int planes, int row, int plane) {
  fillRows<<<dim3(rows, planes), 256>>>(out, columns, row / 4, plane / 4);
}

// A size in whole groups of 32.
__global__ void perGroup(float *out, int n) {
  int group = blockIdx.x * blockDim.x + threadIdx.x;
  if (group * 32 < n)
    out[group] = 0;
}
void grouped(float *out, int n) { perGroup<<<(n / 32 + 63) / 64, 64>>>(out, n); }

struct Limits { int warp_size; };
__global__ void perWarp(float *out) {
  extern __shared__ float sums[];
  if (threadIdx.x % 32 == 0)
    sums[threadIdx.x / 32] = 0;
}
void portable(const Limits &device, float *out) { perWarp<<<1, 256, 256 / device.warp_size * sizeof(float)>>>(out); }

// Every block stores the one value that all of them read.
__global__ void scaleRest(float *column, float *first) {
  if (threadIdx.x == 0)
    *first = column[0];
  column[1 + blockIdx.x * blockDim.x + threadIdx.x] *= 2;
}
void sameInAllBlocks(float *column, float *first) { scaleRest<<<2, 64>>>(column, first); }

// The caller picks the instantiation by the size.
template <int Side> __global__ void small(float *out, int n) {
  __shared__ float tile[Side];
  if (threadIdx.x < n)
    tile[threadIdx.x] = out[threadIdx.x];
}
template <int Side> static void launchSmall(float *out, int n) { small<Side><<<1, 32>>>(out, n); }
int roundedUp(int n);
void bySize(float *out, int n) {
  static void (*const table[])(float *, int) = {launchSmall<2>, launchSmall<32>};
  table[roundedUp(n)](out, n);
}

// A file's first node is one of its nodes.
__global__ void start(int *costs, int source) { costs[source] = 0; }
void search(FILE *graph) {
  int nodes, source, zero = 0, *costs;
  fscanf(graph, "%d %d", &nodes, &source);
  cudaMalloc(&costs, nodes * sizeof(int));
  cudaMemcpy(costs + source, &zero, sizeof(int), cudaMemcpyHostToDevice);
  start<<<1, 1>>>(costs, source);
  cudaFree(costs);
}

int main(int argc, char **argv) {
  int threads = argc > 1 ? atoi(argv[1]) : 256, *values;
  cudaMalloc(&values, threads * sizeof(int));
  cudaMemset(values, 0, threads * sizeof(int));
  halve<<<1, threads>>>(values);
  int *rows;
  cudaMalloc(&rows, 3 * threads * sizeof(int));
  cudaMemset(rows, 0, 3 * threads * sizeof(int));
  halve<<<2, threads>>>(rows);
}
