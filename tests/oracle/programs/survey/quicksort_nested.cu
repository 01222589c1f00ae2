// Quicksort and a quadtree-like count with kernels that launch kernels (needs -rdc=true)
#include <cstdio>
#include <iostream>
#include "common/error.cuh"

#define MAX_DEPTH 12
#define INSERTION_SORT 16

__device__ unsigned int launches = 1;

__device__ void insertion_sort(unsigned int *data, int left, int right) {
  for (int i = left + 1; i <= right; ++i) {
    unsigned value = data[i];
    int j = i;
    for (; j > left && data[j - 1] > value; --j) data[j] = data[j - 1];
    data[j] = value;
  }
}

template <typename T>
__device__ void swap_values(T *a, T *b) {
  T t = *a;
  *a = *b;
  *b = t;
}

__global__ void quicksort(unsigned int *data, int left, int right, int depth) {
  if (depth >= MAX_DEPTH || right - left <= INSERTION_SORT) {
    insertion_sort(data, left, right);
    return;
  }

  unsigned int *lptr = data + left, *rptr = data + right;
  unsigned int pivot = data[(left + right) / 2];
  while (lptr <= rptr) {
    while (*lptr < pivot) lptr++;
    while (*rptr > pivot) rptr--;
    if (lptr <= rptr) swap_values(lptr++, rptr--);
  }

  const int ranges[2][2] = {{left, int(rptr - data)}, {int(lptr - data), right}};
  for (const auto &range : ranges) {
    if (range[0] >= range[1]) continue;
    cudaStream_t s;
    cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
    atomicAdd(&launches, 1);
    quicksort<<<1, 1, 0, s>>>(data, range[0], range[1], depth + 1);
    cudaStreamDestroy(s);
  }
}

struct Range {
  unsigned low, high;
  __host__ __device__ bool contains(unsigned v) const { return low <= v && v < high; }
  __host__ __device__ Range half(int which) const {
    unsigned middle = (low + high) / 2;
    return which ? Range{middle, high} : Range{low, middle};
  }
};

__global__ void count_in(const unsigned *data, Range range, int *counts, int node) {
  int inside = __syncthreads_count(range.contains(data[threadIdx.x]));
  if (threadIdx.x == 0) counts[node] = inside;
  if (threadIdx.x < 2 && node < 4)
    count_in<<<1, blockDim, 0, cudaStreamFireAndForget>>>(data, range.half(threadIdx.x), counts, 2 * node + threadIdx.x);
}

__global__ void show(const int *counts) {
  for (int level = 1; level < 8; level *= 2) {
    printf("level of %d:", level);
    for (int node = level; node < 2 * level; node++) printf(" %d", counts[node]);
    printf("\n");
  }
}

__global__ void count_then_show(const unsigned *data, int n, int *counts) {
  count_in<<<1, n>>>(data, {0, 1000}, counts, 1);
  show<<<1, 1, 0, cudaStreamTailLaunch>>>(counts);
}

int main(int argc, char **argv) {
  int num_items = 200;
  bool verbose = false;
  for (int i = 1; i < argc; i++) {
    if (!strncmp(argv[i], "--items=", 8)) sscanf(argv[i] + 8, "%d", &num_items);
    verbose |= std::string(argv[i]) == "-v";
  }

  unsigned int *h_data = (unsigned int *)malloc(num_items * sizeof(unsigned int)), *d_data = 0;
  int *d_counts;
  srand(2047);
  for (unsigned i = 0; i < num_items; i++) h_data[i] = rand() % 1000;
  CHECK(cudaMalloc((void **)&d_data, num_items * sizeof(unsigned int)));
  CHECK(cudaMalloc((void **)&d_counts, 8 * sizeof(int)));
  CHECK(cudaMemcpy(d_data, h_data, num_items * sizeof(unsigned int), cudaMemcpyHostToDevice));
  CHECK(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 4096));

  std::cout << "Running quicksort on " << num_items << " elements" << std::endl;
  quicksort<<<1, 1>>>(d_data, 0, num_items - 1, 0);
  count_then_show<<<1, 1>>>(d_data, num_items, d_counts);
  CHECK(cudaDeviceSynchronize());

  unsigned total;
  CHECK(cudaMemcpyFromSymbol(&total, launches, sizeof total));
  CHECK(cudaMemcpy(h_data, d_data, num_items * sizeof(unsigned), cudaMemcpyDeviceToHost));
  for (int i = 1; i < num_items; ++i) {
    if (verbose) std::cout << h_data[i] << std::endl;
    if (h_data[i - 1] > h_data[i]) {
      std::cout << "Out of order at " << i << std::endl;
      exit(EXIT_FAILURE);
    }
  }
  std::cout << "OK after " << total << " launches, median " << h_data[num_items / 2] << std::endl;
  free(h_data);
  CHECK(cudaFree(d_data));
  CHECK(cudaFree(d_counts));
}
