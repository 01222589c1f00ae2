#include <cstdio>

const int N = 32;

__global__ void total(const int *data, int *sum) {
    __shared__ int cells[N];
    volatile int *part = cells;
    int t = threadIdx.x;
    part[t] = data[t];
    for (int half = N / 2; half > 0; half /= 2) {
        if (t < half) part[t] += part[t + half];
    }
    if (t == 0) *sum = part[0];
}

int main() {
    int *data, *sum;
    cudaMallocManaged(&data, N * sizeof(int));
    for (int i = 0; i < N; i++) data[i] = i;
    cudaMallocManaged(&sum, sizeof(int));
    *sum = 0;

    total<<<1, N>>>(data, sum);
    cudaDeviceSynchronize();

    printf("sum: %d\n", *sum);
    cudaFree(data);
    cudaFree(sum);
}
