// Conjugate gradients in one cooperative kernel, with grid-wide barriers and tile reductions.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>
#include <cstdlib>
#include <vector>
#include "common/timer.h"

using namespace cooperative_groups;

#define THREADS_PER_BLOCK 64
#define MAX_BLOCKS 4

struct System {
  int n;
  int *rowStart, *column;
  double *value, *x, *r, *p, *Ap;
  double partial[MAX_BLOCKS];
  double history[64];
  int iterations;
};

template <typename Body>
__device__ void forEachRow(const grid_group &grid, int n, Body &&body) {
  for (int i = grid.thread_rank(); i < n; i += grid.size()) body(i);
}

// Sums in a fixed order, so every thread gets the same answer on every run.
__device__ double dot(const double *a, const double *b, System *s, const grid_group &grid) {
  __shared__ double perWarp[THREADS_PER_BLOCK / 32];
  thread_block cta = this_thread_block();
  thread_block_tile<32> tile = tiled_partition<32>(cta);

  double sum = 0.0;
  forEachRow(grid, s->n, [&](int i) { sum += a[i] * b[i]; });
  sum = reduce(tile, sum, plus<double>());
  if (tile.thread_rank() == 0) perWarp[tile.meta_group_rank()] = sum;
  sync(cta);
  if (cta.thread_rank() == 0) {
    for (int w = 1; w < tile.meta_group_size(); w++) sum += perWarp[w];
    s->partial[cta.group_index().x] = sum;
  }
  grid.sync();
  double total = 0;
  for (unsigned block = 0; block < gridDim.x; block++) total += s->partial[block];
  grid.sync();
  return total;
}

extern "C" __global__ void solve(System *s, double tol) {
  grid_group grid = this_grid();
  auto axpy = [&](double a, const double *x, double scaleY, double *y) {
    forEachRow(grid, s->n, [=](int i) { y[i] = a * x[i] + scaleY * y[i]; });
  };

  double r0 = 0, r1 = dot(s->r, s->r, s, grid);
  int k = 0;
  while (r1 > tol * tol && k < 64) {
    axpy(1.0, s->r, k ? r1 / r0 : 0.0, s->p);
    sync(grid);
    forEachRow(grid, s->n, [s](int row) {
      double output = 0.0;
      for (int j = s->rowStart[row]; j < s->rowStart[row + 1]; j++) output += s->value[j] * s->p[s->column[j]];
      s->Ap[row] = output;
    });
    const double alpha = r1 / dot(s->p, s->Ap, s, grid);
    axpy(alpha, s->p, 1.0, s->x);
    axpy(-alpha, s->Ap, 1.0, s->r);
    r0 = r1;
    r1 = dot(s->r, s->r, s, grid);
    if (grid.thread_rank() == 0) s->history[k] = sqrt(r1);
    k++;
  }
  if (threadIdx.x == 0 && blockIdx.x == 0) s->iterations = k;
}

template <typename T, typename... Rest>
void allocate(size_t count, T *&first, Rest *&...rest) {
  gpuErrchk(cudaMallocManaged(reinterpret_cast<void **>(&first), count * sizeof(T)));
  memset(first, 0, count * sizeof(T));
  if constexpr (sizeof...(rest) > 0) allocate(count, rest...);
}

template <typename... Pointers>
void release(Pointers... pointers) {
  (cudaFree(pointers), ...);
}

int main() {
  const int N = 600;
  int supported = 0;
  gpuErrchk(cudaDeviceGetAttribute(&supported, cudaDevAttrCooperativeLaunch, 0));
  if (!supported) {
    printf("Cooperative launch is not supported. Waiving the run\n");
    return 2;
  }

  System *s;
  allocate(1, s);
  allocate(3 * N, s->column, s->value);
  allocate(N + 1, s->rowStart, s->x, s->r, s->p, s->Ap);
  s->n = N;
  int nz = 0;
  for (int i = 0; i < N; s->rowStart[++i] = nz) {
    for (int j = i ? i - 1 : 0; j <= i + 1 && j < N; j++, nz++) {
      s->column[nz] = j;
      s->value[nz] = i == j ? 4.0 + rand() % 100 / 50.0 : -1.0;
    }
    s->r[i] = 1.0;
  }

  double tol = 1e-6;
  void *kernelArgs[] = {(void *)&s, (void *)&tol};
  GpuTimer timer;
  timer.Start();
  gpuErrchk(cudaLaunchCooperativeKernel((void *)solve, dim3(MAX_BLOCKS, 1, 1), dim3(THREADS_PER_BLOCK), kernelArgs, 0, NULL));
  timer.Stop();
  fprintf(stderr, "%f ms\n", timer.Elapsed());
  gpuErrchk(cudaDeviceSynchronize());

  for (int k = 0; k < s->iterations; k += 2) printf("iteration = %3d, residual = %.4e\n", k + 1, s->history[k]);
  double err = 0.0;
  for (int i = 0; i < N; i++) {
    double rsum = 0.0;
    for (int j = s->rowStart[i]; j < s->rowStart[i + 1]; j++) rsum += s->value[j] * s->x[s->column[j]];
    if (fabs(rsum - 1.0) > err) err = fabs(rsum - 1.0);
  }
  printf("nz = %d, x[0] = %f, %s\n", nz, *s->x, (err < tol) ? "PASSED" : "FAILED");
  release(s->column, s->value, s->rowStart, s->x, s->r, s->p, s->Ap, s);
}
