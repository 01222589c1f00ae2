#include <cstdio>

const int WIDTH = 10, HEIGHT = 6;

__global__ void paint(int *picture, int *spare) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= WIDTH || y >= HEIGHT) {
        atomicAdd(spare, 1);
        return;
    }
    bool chosen = blockIdx.x == 1 && blockIdx.y == 1 && threadIdx.x == 3 && threadIdx.y == 1;
    picture[y * WIDTH + x] = chosen;
}

int main() {
    int *picture, *spare;
    cudaMallocManaged(&picture, WIDTH * HEIGHT * sizeof(int));
    cudaMallocManaged(&spare, sizeof(int));
    *spare = 0;

    dim3 block(4, 4);
    dim3 grid((WIDTH + block.x - 1) / block.x, (HEIGHT + block.y - 1) / block.y);
    paint<<<grid, block>>>(picture, spare);
    cudaDeviceSynchronize();

    int marked = -1;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        printf("%c%c", picture[i] ? '#' : '.', i % WIDTH == WIDTH - 1 ? '\n' : ' ');
        if (picture[i]) marked = i;
    }
    printf("marked index: %d\nspare threads: %d\n", marked, *spare);
    cudaFree(picture);
    cudaFree(spare);
}
