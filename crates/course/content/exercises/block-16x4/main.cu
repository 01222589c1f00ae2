#include <cstdio>

const int WIDTH = 16;
const int HEIGHT = 4;

__global__ void askLane(int lanes[][WIDTH]) {
    int lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    lanes[threadIdx.y][threadIdx.x] = lane;
}

int main() {
    int (*lanes)[WIDTH];
    cudaMallocManaged(&lanes, HEIGHT * WIDTH * sizeof(int));

    askLane<<<1, dim3(WIDTH, HEIGHT)>>>(lanes);
    cudaDeviceSynchronize();

    printf("the lane of each thread\n");
    for (int y = 0; y < HEIGHT; y++) {
        printf("y = %d:", y);
        for (int x = 0; x < WIDTH; x++) printf(" %2d", lanes[y][x]);
        printf("\n");
    }
    cudaFree(lanes);
}
