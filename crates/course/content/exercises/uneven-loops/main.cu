#include <cstdio>

__device__ void loop(int trips, int *warp_trips) {
    // The warp goes round while any of its lanes has work left.
    for (int done = 0; __any_sync(0xffffffff, done < trips); done++)
        if (threadIdx.x % 32 == 0) atomicAdd(warp_trips, 1);
}

__global__ void compare(int *warp_trips) {
    int i = threadIdx.x;
    loop(i % 32 == 0 ? 50 : 2, &warp_trips[0]);
    loop(i < 4 ? 50 : 2, &warp_trips[1]);
}

int main() {
    int *warp_trips;
    cudaMallocManaged(&warp_trips, 2 * sizeof(int));
    warp_trips[0] = warp_trips[1] = 0;
    compare<<<1, 128>>>(warp_trips);
    cudaDeviceSynchronize();
    printf("spread: %d trips\ntogether: %d trips\n", warp_trips[0], warp_trips[1]);
    cudaFree(warp_trips);
}
