// Jacobi iteration in three dimensions, with classes that live in managed memory.
#include <cstdio>
#include <cmath>
#include <cstring>
#include <algorithm>
#include <unistd.h>
#include <getopt.h>

// error checking macro
#define cudaCheckErrors(msg) \
    do { \
        cudaError_t __err = cudaGetLastError(); \
        if (__err != cudaSuccess) { \
            fprintf(stderr, "Fatal: %s (%s at %s:%d)\n", msg, cudaGetErrorString(__err), __FILE__, __LINE__); \
            exit(1); \
        } \
    } while (0)

class Managed {
public:
  void *operator new(size_t len) {
    void *ptr;
    cudaMallocManaged(&ptr, len);
    cudaDeviceSynchronize();
    return ptr;
  }
  void operator delete(void *ptr) {
    cudaDeviceSynchronize();
    cudaFree(ptr);
  }
};

class Field : public Managed {
  int n;
  double *data;

public:
  explicit Field(int n) : n(n) {
    cudaMallocManaged(&data, bytes());
    std::fill_n(data, n * n * n, 0.0);
  }
  Field(const Field &other) : Field(other.n) { memcpy(data, other.data, bytes()); }
  ~Field() { cudaFree(data); }

  size_t bytes() const { return sizeof(double) * n * n * n; }
  __host__ __device__ int size() const { return n; }
  __host__ __device__ double &operator()(int i, int j, int k) { return data[(k * n + j) * n + i]; }
  __host__ __device__ const double &operator()(int i, int j, int k) const { return data[(k * n + j) * n + i]; }

  void prefetch(int device) const {
#if CUDART_VERSION >= 13000
    cudaMemLocation location{};
    location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
    location.id = std::max(device, 0);
    cudaMemPrefetchAsync(data, bytes(), location, 0);
#else
    cudaMemPrefetchAsync(data, bytes(), device);
#endif
  }
};

__managed__ double largest_change;
__device__ __managed__ int busy_blocks = 0;

__device__ double atomicMaxDouble(double *address, double val) {
  unsigned long long int *address_as_ull = (unsigned long long int *)address;
  unsigned long long int old = *address_as_ull, assumed;
  do {
    assumed = old;
    if (__longlong_as_double(assumed) >= val) break;
    old = atomicCAS(address_as_ull, assumed, __double_as_longlong(val));
  } while (assumed != old);
  return __longlong_as_double(old);
}

__global__ void sweep(const Field &f, Field &next, double tolerance) {
  int i = 1 + threadIdx.x + blockIdx.x * blockDim.x;
  int j = 1 + threadIdx.y + blockIdx.y * blockDim.y;
  int k = 1 + threadIdx.z + blockIdx.z * blockDim.z;
  double change = 0;
  if (max(i, max(j, k)) < f.size() - 1) {
    next(i, j, k) = (f(i-1, j, k) + f(i+1, j, k) + f(i, j-1, k) + f(i, j+1, k) + f(i, j, k-1) + f(i, j, k+1)) / 6;
    atomicMaxDouble(&largest_change, change = fabs(next(i, j, k) - f(i, j, k)));
  }
  if (__syncthreads_or(change > tolerance) && !(threadIdx.x | threadIdx.y | threadIdx.z)) atomicAdd(&busy_blocks, 1);
}

int main(int argc, char *argv[]) {
  int n = 12, opt;
  double tolerance = 0.25;
  while ((opt = getopt(argc, argv, "n:t:")) != -1) {
    switch (opt) {
      case 'n': n = atoi(optarg); break;
      case 't': tolerance = atof(optarg); break;
      default: fprintf(stderr, "usage: %s [-n size] [-t tolerance]\n", argv[0]); return 1;
    }
  }

  Field *now = new Field(n);
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) (*now)(i, j, 0) = 100;
  Field *next = new Field(*now);
  cudaCheckErrors("allocation");
  int device = -1;
  cudaGetDevice(&device);
  now->prefetch(device);
  next->prefetch(device);

  const unsigned side = (n - 2 + 3) / 4;
  int iteration = 0;
  do {
    largest_change = busy_blocks = 0;
    sweep<<<{side, side, side}, {4, 4, 4}>>>(*now, *next, tolerance);
    cudaDeviceSynchronize();
    cudaCheckErrors("sweep");
    std::swap(now, next);
    if (iteration % 5 == 0) printf("Iteration = %2d change = %10.6lf, %2d busy blocks\n", iteration, largest_change, busy_blocks);
  } while (++iteration < 200 && busy_blocks);

  now->prefetch(cudaCpuDeviceId);
  cudaDeviceSynchronize();
  printf("Converged after %i iterations; centre = %.9g\n", iteration, now->operator()(n / 2, n / 2, n / 2));
  delete now;
  delete next;
  return 0;
}
