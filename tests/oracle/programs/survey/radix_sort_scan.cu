// Radix sort, one bit a pass, on top of a recursive work-efficient scan.
#include <stdio.h>
#include <stdlib.h>
#include <limits.h>
#include <inttypes.h>
#include "common/timer.h"

#define BLOCK_SIZE 64
#define SECTION (2 * BLOCK_SIZE)
#define LOG_NUM_BANKS 5
#ifdef ZERO_BANK_CONFLICTS
#define PAD(n) ((n) + ((n) >> LOG_NUM_BANKS) + ((n) >> (2 * LOG_NUM_BANKS)))
#else
#define PAD(n) ((n) + ((n) >> LOG_NUM_BANKS))
#endif

typedef uint32_t u32;

__global__ void scanSections(u32 *data, u32 *sums, int n)
{
  __shared__ u32 temp[PAD(SECTION)];
  int t = threadIdx.x, ai = t, bi = t + BLOCK_SIZE, base = blockIdx.x * SECTION, offset = 1;
  temp[PAD(ai)] = base + ai < n ? data[base + ai] : 0;
  temp[PAD(bi)] = base + bi < n ? data[base + bi] : 0;

  for (int d = SECTION >> 1; d > 0; d >>= 1, offset <<= 1) {
    __syncthreads();
    if (t < d) temp[PAD(offset * (2 * t + 2) - 1)] += temp[PAD(offset * (2 * t + 1) - 1)];
  }
  if (t == 0) {
    if (sums) sums[blockIdx.x] = temp[PAD(SECTION - 1)];
    temp[PAD(SECTION - 1)] = 0;
  }
  for (int d = 1; d < SECTION; d *= 2) {
    offset >>= 1;
    __syncthreads();
    if (t < d) {
      u32 &left = temp[PAD(offset * (2 * t + 1) - 1)], &right = temp[PAD(offset * (2 * t + 2) - 1)];
      u32 carried = left;
      left = right;
      right += carried;
    }
  }
  __syncthreads();
  if (base + ai < n) data[base + ai] = temp[PAD(ai)];
  if (base + bi < n) data[base + bi] = temp[PAD(bi)];
}

__global__ void addSums(u32 *data, const u32 *sums, int n)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] += sums[blockIdx.x];
}

void exclusiveScan(u32 *d_data, int n)
{
  int blocks = (n + SECTION - 1) / SECTION;
  if (blocks == 1) {
    scanSections << <1, BLOCK_SIZE >> > (d_data, NULL, n);
    return;
  }
  u32 *d_sums;
  gpuErrchk(cudaMallocAsync(&d_sums, blocks * sizeof(u32), 0));
  scanSections << <blocks, BLOCK_SIZE >> > (d_data, d_sums, n);
  exclusiveScan(d_sums, blocks);
  addSums << <blocks, SECTION >> > (d_data, d_sums, n);
  gpuErrchk(cudaFreeAsync(d_sums, 0));
}

__global__ void extractBit(const u32 *keys, u32 *bits, int n, unsigned bit)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) bits[i] = i < n && (keys[i] >> bit & 1);
}

__global__ void scatter(const u32 *keys, u32 *out, const u32 *onesBefore, int n, unsigned bit)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  out[keys[i] & 1u << bit ? n - onesBefore[n] + onesBefore[i] : i - onesBefore[i]] = keys[i];
}

static int compareKeys(const void *a, const void *b)
{
  u32 x = *(const u32 *)a, y = *(const u32 *)b;
  return (x > y) - (x < y);
}

int main(int argc, char *argv[])
{
  const int n = argc > 1 ? strtol(argv[1], NULL, 10) : 3000;
  u32 *h_keys = new u32[n], *h_sorted = new u32[n], largest = 0;
  uint64_t state = UINT64_C(88172645463325252);
  for (int i = 0; i < n; i++) {
    state ^= state << 13; state ^= state >> 7; state ^= state << 17;
    largest |= h_keys[i] = state % (USHRT_MAX / 8);
  }
  const unsigned passes = sizeof(u32) * CHAR_BIT - __builtin_clz(largest);

  u32 *d_keys[2], *d_bits;
  for (int i = 0; i < 2; i++) gpuErrchk(cudaMalloc((void **)&d_keys[i], n * sizeof(u32)));
  gpuErrchk(cudaMalloc((void **)&d_bits, (n + 1) * sizeof(u32)));
  gpuErrchk(cudaMemcpy(d_keys[0], h_keys, n * sizeof(u32), cudaMemcpyHostToDevice));

  GpuTimer timer;
  timer.Start();
  for (unsigned bit = 0; bit < passes; bit++) {
    extractBit<<<n / 256 + 1, 256>>>(d_keys[bit % 2], d_bits, n, bit);
    exclusiveScan(d_bits, n + 1);
    scatter<<<n / 256 + 1, 256>>>(d_keys[bit % 2], d_keys[!(bit % 2)], d_bits, n, bit);
  }
  timer.Stop();
  fprintf(stderr, "Your code ran in: %f msecs.\n", timer.Elapsed());
  gpuErrchk(cudaMemcpy(h_sorted, d_keys[passes % 2], n * sizeof(u32), cudaMemcpyDeviceToHost));

  qsort(h_keys, n, sizeof(u32), compareKeys);
  printf("%u passes, final state %#" PRIx64 "\n", passes, state);
  for (int q = 0; q <= 4; q++) printf("quartile %d: %*" PRIu32 "\n", q, 6, h_sorted[(n - 1) * q / 4]);
  puts(memcmp(h_keys, h_sorted, n * sizeof(u32)) == 0 ? "PASS" : "FAIL");

  delete[] h_keys;
  delete[] h_sorted;
  cudaFree(d_keys[0]); cudaFree(d_keys[1]); cudaFree(d_bits);
  return 0;
}
