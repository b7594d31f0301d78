// RUN: %check cuda-host-pointer-in-kernel %s %t
// RUN: cuda-tidy --cuda-path=none --config="{Checks: '-*,cuda-host-pointer-in-kernel', CheckOptions: {cuda-host-pointer-in-kernel.HostMemoryIsAccessible: true}}" %s -- | count 0

#include <array>
#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

__global__ void scale(float *values, int n) {
  if (threadIdx.x < n)
    values[threadIdx.x] *= 2;
}
__global__ void add(const float *a, const float *b, float *out) { *out = *a + *b; }
__global__ void text(const char *letters, int *out) { *out = letters[0]; }

float table[8];
__managed__ float managedTable[8];
#define UNIFIED __managed__
UNIFIED float unifiedTable[8];
__device__ float deviceTable[8];

void kinds(int n, float *unknown, const std::string &name) {
  float stack[8], single, *heap = (float *)calloc(n, sizeof(float));
  std::vector<float> vector(n);
  std::array<float, 8> array;
  auto owner = std::make_unique<float[]>(n);
  scale<<<1, 8>>>(stack, 8);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'stack' refers to the host's stack, which kernel 'scale' dereferences but cannot reach; copy the data
  // CHECK-MESSAGES: note: declared here
  // CHECK-MESSAGES: note: dereferenced on the device here
  scale<<<1, 1>>>(&single, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'single' refers to the host's stack
  scale<<<1, 8>>>(heap + 1, 8);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'heap' refers to host memory from 'calloc'
  scale<<<1, 8>>>(new float[8], 8);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'values' refers to host memory from 'new[]'
  scale<<<1, n>>>(vector.data(), n);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'vector' refers to host memory of a 'vector'
  scale<<<1, n>>>(&vector[0], n);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'vector' refers
  scale<<<1, 8>>>(array.data(), 8);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'array' refers to the host's stack
  scale<<<1, n>>>(owner.get(), n);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} refers to host memory from 'make_unique'
  scale<<<1, 8>>>(table, 8);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'table' refers to static host memory
  scale<<<1, 8>>>(deviceTable, 8);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'deviceTable' refers to the host's stand-in {{.*}} cudaGetSymbolAddress
  add<<<1, 1>>>(stack, heap, unknown);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'stack' refers
  text<<<1, 1>>>(name.c_str(), nullptr);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'name' refers
  text<<<1, 1>>>("literal", nullptr);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: a pointer refers to a string literal
  scale<<<1, 8>>>(managedTable, 8);
  scale<<<1, 8>>>(unifiedTable, 8);
  scale<<<1, 8>>>(unknown, 8);
}

template <typename T> struct ManagedAllocator : std::allocator<T> {
  template <typename U> struct rebind { using other = ManagedAllocator<U>; };
  T *allocate(size_t);
};
struct Managed {
  void *operator new(size_t);
  float value;
};
void pinBuffer(void *);

void reachable(int n) {
  std::vector<float, ManagedAllocator<float>> vector(n);
  Managed *object = new Managed;
  float *pinned, *wrapped = new float[n];
  cudaMallocHost(&pinned, n * sizeof(float));
  pinBuffer(wrapped);
  scale<<<1, n>>>(vector.data(), n);
  scale<<<1, 1>>>(&object->value, 1);
  scale<<<1, n>>>(pinned, n);
  scale<<<1, n>>>(wrapped, n);
}

__global__ void compare(const float *a, const float *b, int *out) { *out = &a[1] == b; }
__global__ void unless(const float *bias, bool hasBias, float *out) {
  if (hasBias)
    *out = *bias;
}
__global__ void elsewhere(float *);

void notDereferenced(int *flag, float *out) {
  float stack[8];
  compare<<<1, 1>>>(stack, stack, flag);
  elsewhere<<<1, 1>>>(stack);
  unless<<<1, 1>>>(stack, false, out);
  unless<<<1, 1>>>(stack, true, out);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'stack' refers
}

template <typename T> __device__ void bump(T *counter) { atomicAdd(counter, 1); }
template <typename T> __global__ void count(T *counters) { bump(counters + blockIdx.x); }
__global__ void byReference(int &out) { out = 1; }
template <typename Body> __global__ void apply(Body body) { body(threadIdx.x); }

void indirectly() {
  int total, *heap = new int[8];
  count<<<1, 1>>>(&total);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'total' refers {{.*}} kernel 'count<int>'
  byReference<<<1, 1>>>(total);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'total' refers
  apply<<<1, 8>>>([=] __device__(int i) { heap[i] = i; });
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} refers to host memory from 'new[]'
  apply<<<1, 8>>>([=] __device__(int i) { return total + i; });
}

struct Field { float origin[3]; float *cells; };
__global__ void byValue(Field field) { field.cells[0] = field.origin[0]; }
__global__ void byPointer(Field *field) { field->cells[0] = 0; }

void members() {
  Field field = {{0, 0, 0}, new float[8]}, *onDevice;
  byValue<<<1, 1>>>(field);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} refers to host memory from 'new[]'
  cudaMalloc(&onDevice, sizeof field);
  cudaMemcpy(onDevice, &field, sizeof field, cudaMemcpyHostToDevice);
  byPointer<<<1, 1>>>(onDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} refers to host memory from 'new[]'
  cudaMalloc(&field.cells, 8 * sizeof(float));
  byValue<<<1, 1>>>(field);
  byPointer<<<1, 1>>>(&field);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'field' refers to the host's stack
}

void deepCopy() {
  Field field = {{0, 0, 0}, new float[8]}, *onDevice;
  float *cells;
  cudaMalloc(&onDevice, sizeof field);
  cudaMalloc(&cells, 8 * sizeof(float));
  cudaMemcpy(onDevice, &field, sizeof field, cudaMemcpyHostToDevice);
  cudaMemcpy(&onDevice->cells, &cells, sizeof cells, cudaMemcpyHostToDevice);
  byPointer<<<1, 1>>>(onDevice);
}

static void run(float *values) { scale<<<1, 8>>>(values, 8); }

void launchers() {
  float *host = new float[8], *device;
  int n = 8;
  cudaMalloc(&device, 8 * sizeof(float));
  run(device);
  run(host);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'host' refers
  // CHECK-MESSAGES: note: launched here, in 'run'
  void *right[] = {&device, &n}, *wrong[] = {&host, &n};
  cudaLaunchKernel((void *)scale, 1, 8, right, 0, nullptr);
  cudaLaunchKernel((void *)scale, 1, 8, wrong, 0, nullptr);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} refers to host memory from 'new[]'
}
