// The standard manipulators wait for nothing; one of the project may.
// RUN: %check cuda-missing-sync %s %t

#include <fstream>
#include <iostream>

void printsMeanwhile(int *device) {
  int *pinned;
  cudaStream_t queue;
  cudaStreamCreate(&queue);
  cudaMallocHost(&pinned, sizeof(int));
  cudaMemcpyAsync(pinned, device, sizeof(int), cudaMemcpyDeviceToHost, queue);
  std::cout << std::hex << "copying" << std::endl << std::flush;
  int early = *pinned;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads pinned host memory
  std::cout << early;
}

std::ostream &waitingLine(std::ostream &out);

void printsWithOwnManipulator(int *device) {
  int *pinned;
  cudaStream_t queue;
  cudaStreamCreate(&queue);
  cudaMallocHost(&pinned, sizeof(int));
  cudaMemcpyAsync(pinned, device, sizeof(int), cudaMemcpyDeviceToHost, queue);
  std::cout << waitingLine;
  int late = *pinned;
  std::cout << late;
}

struct Timer {};
std::ostream &operator<<(std::ostream &out, const Timer &) {
  cudaDeviceSynchronize();
  return out;
}

void printsToTemporary(int *device) {
  int *pinned;
  cudaMallocHost(&pinned, sizeof(int));
  cudaMemcpyAsync(pinned, device, sizeof(int), cudaMemcpyDeviceToHost);
  std::ofstream("log") << Timer();
  int late = *pinned;
  std::cout << late;
}
