// 2-D convolution with the mask in constant memory, checked with assert.

#include <algorithm>
#include <cassert>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <iterator>
#include <numeric>
#include <vector>

using std::begin;
using std::cout;
using std::end;
using std::generate;
using std::vector;

// 5 x 5 convolutional mask
constexpr int MASK_DIM = 5;
constexpr int MASK_OFFSET = MASK_DIM / 2;
constexpr int THREADS = 16;
const int PADDED = THREADS + 2 * MASK_OFFSET;

__constant__ int mask[MASK_DIM * MASK_DIM];

__global__ void convolve_naive(const int *__restrict matrix, int *__restrict result, int N) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int temp = 0;

  for (int i = 0; i < MASK_DIM; i++) {
    for (int j = 0; j < MASK_DIM; j++) {
      auto r = row - MASK_OFFSET + i, c = col - MASK_OFFSET + j;
      if (r >= 0 && r < N && c >= 0 && c < N) {
        temp += matrix[r * N + c] * mask[i * MASK_DIM + j];
      }
    }
  }
  result[row * N + col] = temp;
}

__global__ void convolve_tiled(const int *matrix, int *result, int N) {
  __shared__ int tile[PADDED][PADDED];

  // Every thread loads cells until the tile and its halo are full
  for (int k = threadIdx.y * THREADS + threadIdx.x; k < PADDED * PADDED; k += THREADS * THREADS) {
    int r = blockIdx.y * THREADS + k / PADDED - MASK_OFFSET;
    int c = blockIdx.x * THREADS + k % PADDED - MASK_OFFSET;
    (&tile[0][0])[k] = (unsigned(r) < N && unsigned(c) < N) ? matrix[r * N + c] : 0;
  }
  __syncthreads();

  int temp{};
#pragma unroll
  for (int i = 0; i < MASK_DIM; i++)
#pragma unroll 5
    for (int j = 0; j < MASK_DIM; j++) temp += tile[threadIdx.y + i][threadIdx.x + j] * mask[i * MASK_DIM + j];
  result[(blockIdx.y * THREADS + threadIdx.y) * N + blockIdx.x * THREADS + threadIdx.x] = temp;
}

void verify_result(vector<int> &m, const int (&weights)[MASK_DIM * MASK_DIM], vector<int> &result, int N) {
  for (int i = 0; i < N; i++) {
    for (int j = 0; j < N; j++) {
      int temp = 0;
      for (int k = std::max(0, MASK_OFFSET - i); k < std::min(MASK_DIM, N + MASK_OFFSET - i); k++) {
        for (int l = std::max(0, MASK_OFFSET - j); l < std::min(MASK_DIM, N + MASK_OFFSET - j); l++) {
          temp += m[(i - MASK_OFFSET + k) * N + j - MASK_OFFSET + l] * weights[k * MASK_DIM + l];
        }
      }
      assert(result.at(i * N + j) == temp && "the GPU disagrees");
    }
  }
}

int main() {
  int N = 1 << 6;
  size_t bytes = N * N * sizeof(int);

  vector<int> h_matrix(N * N);
  vector<int> h_result;
  h_result.reserve(N * N);
  int h_mask[MASK_DIM * MASK_DIM];
  generate(h_matrix.begin(), h_matrix.end(), []() { return rand() % 100; });
  generate(begin(h_mask), end(h_mask), [n = 0]() mutable { return n++ % 7 - 3; });

  int *d_matrix, *d_result;
  cudaMalloc(&d_matrix, bytes);
  cudaMalloc(&d_result, bytes);
  cudaMemcpy(d_matrix, h_matrix.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(mask, h_mask, sizeof(decltype(h_mask)));

  dim3 blockDim(THREADS, THREADS);
  dim3 gridDim(N / blockDim.x, N / blockDim.y);

  vector<std::function<void()>> launches;
  launches.emplace_back([&] { convolve_naive<<<gridDim, blockDim>>>(d_matrix, d_result, N); });
  launches.push_back([&] { convolve_tiled<<<gridDim, blockDim>>>(d_matrix, d_result, N); });

  for (auto &launch : launches) {
    h_result.assign(N * N, -1);
    launch();
    cudaMemcpy(&h_result[0], d_result, bytes, cudaMemcpyDeviceToHost);
    verify_result(h_matrix, h_mask, h_result, N);

    std::copy_n(h_result.begin(), 10, std::ostream_iterator<int>(cout, " "));
    cout << "... sum " << std::accumulate(begin(h_result), end(h_result), 0LL) << ", largest at "
         << std::distance(h_result.begin(), std::max_element(h_result.begin(), h_result.end())) << '\n';
  }
  cout << "COMPLETED SUCCESSFULLY!\n";

  cudaFree(d_matrix);
  cudaFree(d_result);
  return 0;
}
