// Matrix multiplication from naive to register-tiled and vectorised.
#include <cassert>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <map>
#include <random>
#include <string>
#include <vector>
#include <sys/types.h>
#include "common/timer.h"

#define CEIL_DIV(M, N) (((M) + (N)-1) / (N))
#define OFFSET(row, col, ld) ((row) * (ld) + (col))
#define FLOAT4(pointer) (reinterpret_cast<float4 *>(&(pointer))[0])

__global__ void sgemm_naive(int M, int N, int K, float alpha, float *A, float *B, float beta, float *C) {
  const uint x = blockIdx.x * blockDim.x + threadIdx.x;
  const uint y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < M && y < N) {
    float tmp = 0.0;
    for (int i = 0; i < K; ++i) tmp += A[x * K + i] * B[i * N + y];
    C[x * N + y] = alpha * tmp + beta * C[x * N + y];
  }
}

template <const int BM, const int BN, const int BK, const int TM, const int TN>
__global__ void __launch_bounds__((BM * BN) / (TM * TN), 1)
    sgemm_tiled(int M, int N, int K, float alpha, float *A, float *B, float beta, float *C) {
  constexpr uint numThreads = (BM * BN) / (TM * TN);
  static_assert(TN % 4 == 0 && BK % 4 == 0, "float4 needs multiples of four");
  assert(numThreads == blockDim.x);

  const int threadCol = threadIdx.x % (BN / TN);
  const int threadRow = threadIdx.x / (BN / TN);
  __shared__ __align__(16) float As[BK][BM], Bs[BK * BN];

  A += blockIdx.y * BM * K;
  B += blockIdx.x * BN;
  C += blockIdx.y * BM * N + blockIdx.x * BN;
  float results[TM * TN] = {0.0};
  float regM[TM], regN[TN];

  for (uint bkIdx = 0; bkIdx < K; bkIdx += BK, A += BK, B += BK * N) {
    for (uint at = threadIdx.x * 4; at < BM * BK; at += numThreads * 4) {
      // A is transposed on the way in
      const auto [x, y, z, w] = FLOAT4(A[OFFSET(at / BK, at % BK, K)]);
      As[at % BK + 0][at / BK] = x;
      As[at % BK + 1][at / BK] = y;
      As[at % BK + 2][at / BK] = z;
      As[at % BK + 3][at / BK] = w;
    }
    for (uint at = threadIdx.x * 4; at < BK * BN; at += numThreads * 4)
      FLOAT4(Bs[at]) = FLOAT4(B[OFFSET(at / BN, at % BN, N)]);
    __syncthreads();

    for (uint dot = 0; dot < BK; ++dot) {
      for (uint i = 0; i < TM; ++i) regM[i] = As[dot][threadRow * TM + i];
      for (uint i = 0; i < TN; ++i) regN[i] = Bs[dot * BN + threadCol * TN + i];
      for (uint m = 0; m < TM; ++m)
        for (uint n = 0; n < TN; ++n) results[m * TN + n] = fmaf(regM[m], regN[n], results[m * TN + n]);
    }
    __syncthreads();
  }

  for (uint m = 0; m < TM; m += 1) {
    for (uint n = 0; n < TN; n += 4) {
      float4 &out = FLOAT4(C[OFFSET(threadRow * TM + m, threadCol * TN + n, N)]);
      const float *r = &results[m * TN + n];
      out = make_float4(alpha * r[0] + beta * out.x, alpha * r[1] + beta * out.y, alpha * r[2] + beta * out.z,
                        alpha * r[3] + beta * out.w);
    }
  }
}

void run_kernel(int kernel_num, int M, int N, int K, float alpha, float *A, float *B, float beta, float *C) {
  switch (kernel_num) {
  case 1:
    sgemm_naive<<<dim3(CEIL_DIV(M, 32), CEIL_DIV(N, 32)), dim3(32, 32)>>>(M, N, K, alpha, A, B, beta, C);
    break;
  case 2: {
    const uint BM = 32, BN = 32, BK = 8, TM = 4, TN = 4;
    cudaFuncSetAttribute(sgemm_tiled<BM, BN, BK, TM, TN>, cudaFuncAttributePreferredSharedMemoryCarveout,
                         cudaSharedmemCarveoutMaxShared);
    sgemm_tiled<BM, BN, BK, TM, TN>
        <<<dim3(CEIL_DIV(N, BN), CEIL_DIV(M, BM)), (BM * BN) / (TM * TN)>>>(M, N, K, alpha, A, B, beta, C);
    break;
  }
  default:
    throw std::invalid_argument("Unknown kernel number " + std::to_string(kernel_num));
  }
}

int main() {
  const int M = 64, N = 96, K = 32;
  const float alpha = 0.5, beta = 3.0;
  std::mt19937 gen(42);
  std::uniform_int_distribution<> dis(-8, 8);
  std::vector<float> A(M * K), B(K * N), C(M * N), ref(M * N), out(M * N);
  for (auto *matrix : {&A, &B, &C})
    for (float &value : *matrix) value = dis(gen) / 4.f;
  for (int i = 0; i < M * N; i++) {
    double sum = 0;
    for (int k = 0; k < K; k++) sum += A[i / N * K + k] * B[k * N + i % N];
    ref[i] = alpha * sum + beta * C[i];
  }

  float *dA = nullptr, *dB = nullptr, *dC = nullptr;
  gpuErrchk(cudaMalloc((void **)&dA, sizeof(float) * A.size()));
  gpuErrchk(cudaMalloc((void **)&dB, sizeof(float) * B.size()));
  gpuErrchk(cudaMalloc((void **)&dC, sizeof(float) * C.size()));
  gpuErrchk(cudaMemcpy(dA, A.data(), sizeof(float) * A.size(), cudaMemcpyDefault));
  gpuErrchk(cudaMemcpy(dB, B.data(), sizeof(float) * B.size(), cudaMemcpyDefault));

  const std::map<int, std::string> names = {{2, "tiled"}, {1, "naive"}, {7, "warp-tiled"}};
  for (const auto &[number, name] : names) {
    try {
      GpuTimer timer;
      gpuErrchk(cudaMemcpy(dC, C.data(), sizeof(float) * C.size(), cudaMemcpyHostToDevice));
      timer.Start();
      run_kernel(number, M, N, K, alpha, dA, dB, beta, dC);
      timer.Stop();
      gpuErrchk(cudaPeekAtLastError());
      fprintf(stderr, "%7.1f GFLOPS\n", 2e-6 * M * N * K / timer.Elapsed());
      gpuErrchk(cudaMemcpy(out.data(), dC, sizeof(float) * C.size(), cudaMemcpyDeviceToHost));
      std::cout << std::left << std::setw(12) << name << std::right << std::fixed << std::setprecision(3);
      for (int i = 0; i < 5; i++) std::cout << std::setw(9) << out[i * 1001];
      std::cout << (out == ref ? "  ok" : "  WRONG") << std::endl;
    } catch (const std::exception &e) {
      std::cout << name << ": " << e.what() << std::endl;
    }
  }
  cudaFree(dA), cudaFree(dB), cudaFree(dC);
}
