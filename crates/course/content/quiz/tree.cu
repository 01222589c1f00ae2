#include <cstdio>

__global__ void total() {
    __shared__ int part[${n}];
    int t = threadIdx.x, rounds = 0;
    part[t] = 1;
    for (int half = blockDim.x / 2; half > 0; half /= 2, rounds++) {
        __syncthreads();
        if (t < half) part[t] += part[t + half];
    }
    if (t == 0) printf("sum %d, rounds %d\n", part[0], rounds);
}

int main() {
    total<<<1, ${n}>>>();
    cudaDeviceSynchronize();
}
