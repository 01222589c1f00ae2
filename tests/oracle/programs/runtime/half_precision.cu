// Conversions to and from half, its arithmetic, and pairs of halves.
#include <cstdio>
#include <cuda_fp16.h>

__global__ void convert(const float *in) {
    half h = __float2half(in[threadIdx.x]);
    printf("%-13g -> %04x (toward zero %04x) -> %g\n", in[threadIdx.x], __half_as_ushort(h),
           __half_as_ushort(__float2half_rz(in[threadIdx.x])), __half2float(h));
}

__global__ void compute(half a, half b, half *total) {
    printf("%g %g %g %g, fused %g\n", (float)(a + b), (float)__hsub(a, b), (float)__hmul(a, b), (float)(a / b), (float)__hfma(a, b, -(a * b)));
    printf("compare %d %d %d, sqrt %g, integer %d\n", a < b, __hgt(a, b), __heq(a, a), (float)hsqrt(a), __half2int_rn(a));
    half2 pair = __hfma2(__halves2half2(a, b), __float2half2_rn(3), __floats2half2_rn(1, 2));
    printf("pair %g %g, sizes %d %d\n", __low2float(pair), __high2float(pair), (int)sizeof a, (int)sizeof pair);
    for (int i = 0; i < 3000; i++) *total += __float2half(1);
    atomicAdd(total, a);
}

int main() {
    const float values[] = {0.1f, -1.00048828125f, 1.00146484375f, 65519, 65520, 6e-8f, 2.9e-8f, 3e-5f, -0.0f, INFINITY, NAN};
    float *in;
    half *total;
    cudaMalloc(&in, sizeof values);
    cudaMallocManaged(&total, 2 * sizeof(half));
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    total[1] = 0.0f;
    convert<<<1, 11>>>(in);
    compute<<<1, 1>>>(__float2half(3.14159f), 0.333f, total + 1);
    cudaDeviceSynchronize();
    printf("3000 ones and pi make %g\n", __half2float(total[1]));
    cudaFree(in);
    cudaFree(total);
}
