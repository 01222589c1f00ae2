#include <cstdio>

const int THREADS = 64, N = 128;

__global__ void reverse(int *data) {
    __shared__ int tile[THREADS];
    int t = threadIdx.x;
    int i = blockIdx.x * THREADS + t;

    tile[t] = data[i];
    __syncthreads();
    data[i] = tile[THREADS - 1 - t];
}

int main() {
    int *data;
    cudaMallocManaged(&data, N * sizeof(int));
    for (int i = 0; i < N; i++) data[i] = i;

    reverse<<<N / THREADS, THREADS>>>(data);
    cudaDeviceSynchronize();

    printf("element 0 holds %d\nelement 70 holds %d\n", data[0], data[70]);
    cudaFree(data);
}
