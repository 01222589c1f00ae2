#include <cstdio>

__global__ void mark(int *cells, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    cells[i] = 1;
}

void launch(int *cells, int n) {
    int threads = 256;
    int blocks = n / threads;
    mark<<<blocks, threads>>>(cells, n);
}

int main() {
    const int ROOM = 2048;  // more than n, so that an overrun can be seen
    int *cells;
    cudaMallocManaged(&cells, ROOM * sizeof(int));

    int lengths[] = {512, 700, 257};
    for (int n : lengths) {
        for (int i = 0; i < ROOM; i++) cells[i] = 0;
        launch(cells, n);
        cudaDeviceSynchronize();

        int missed = 0, beyond = 0;
        for (int i = 0; i < n; i++) missed += !cells[i];
        for (int i = n; i < ROOM; i++) beyond += cells[i];
        printf("n = %d: missed %d, beyond %d\n", n, missed, beyond);
    }
    cudaFree(cells);
}
