#include <cstdio>

const int N = 128;

__global__ void reverse(int *data) {
    __shared__ int tile[N];
    int t = threadIdx.x;
    tile[t] = data[t];
    data[t] = tile[N - 1 - t];
}

int main() {
    int *data;
    cudaMallocManaged(&data, N * sizeof(int));
    for (int i = 0; i < N; i++) data[i] = i;

    reverse<<<1, N>>>(data);
    cudaDeviceSynchronize();

    printf("first: %d\n", data[0]);
    cudaFree(data);
}
