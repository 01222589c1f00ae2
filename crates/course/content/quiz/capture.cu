#include <cstdio>

// nvcc needs --extended-lambda.
template <class F>
__global__ void apply(F f, int x) { printf("result %d\n", f(x)); }

int main() {
    int scale = ${before};
    auto times = [=] __device__ (int x) { return x * scale; };
    scale = ${after};
    apply<<<1, 1>>>(times, ${x});
    cudaDeviceSynchronize();
}
