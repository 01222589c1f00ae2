#include <cstdio>
#include <cstdlib>

struct Seat { int block, warp, lane; };

__global__ void findSeats(Seat *seats) {
    // Count threads and blocks with x fastest, then y, then z.
    int thread = threadIdx.x
        + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    int block = blockIdx.x
        + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
    int global = block * blockDim.x * blockDim.y * blockDim.z + thread;

    seats[global] = {block, thread / warpSize, thread % warpSize};
}

int main() {
    dim3 grid(2);
    dim3 block(40);

    int total = grid.x * grid.y * grid.z * block.x * block.y * block.z;
    size_t bytes = total * sizeof(Seat);
    Seat *onDevice;
    cudaMalloc(&onDevice, bytes);

    findSeats<<<grid, block>>>(onDevice);
    cudaError_t error = cudaGetLastError();
    if (error != cudaSuccess) {
        printf("CUDA error: %s\n", cudaGetErrorString(error));
        cudaFree(onDevice);
        return 1;
    }

    Seat *seats = (Seat *)malloc(bytes);
    cudaMemcpy(seats, onDevice, bytes, cudaMemcpyDeviceToHost);
    for (int i = 0; i < total; i++) {
        Seat s = seats[i];
        if (i + 1 == total || seats[i + 1].lane == 0)  // a warp ends
            printf("block %d, warp %d: lanes 0 to %d, global %d to %d\n",
                   s.block, s.warp, s.lane, i - s.lane, i);
    }
    free(seats);
    cudaFree(onDevice);
}
