#include <cstdio>

const int N = 32, FIELDS = 4, MASS = 3;

// Where one field of one particle is kept.
__host__ __device__ int place(int particle, int field) {
    return field * N + particle;
}

// How many different 32-byte sectors the warp's addresses lie in.
__device__ int sectors(const void *address) {
    unsigned same = __match_any_sync(0xffffffff, (size_t)address / 32);
    bool is_first = __ffs(same) - 1 == threadIdx.x % 32;
    return __popc(__ballot_sync(0xffffffff, is_first));
}

__global__ void weigh(const int *data, int *total) {
    const int *mass = &data[place(threadIdx.x, MASS)];
    atomicAdd(total, *mass);
    int count = sectors(mass);
    if (threadIdx.x == 0) printf("sectors: %d\n", count);
}

int main() {
    int *data, *total;
    cudaMallocManaged(&data, N * FIELDS * sizeof(int));
    cudaMallocManaged(&total, sizeof(int));
    *total = 0;
    for (int p = 0; p < N; p++)
        for (int f = 0; f < FIELDS; f++) data[place(p, f)] = 100 * f + p;

    weigh<<<1, N>>>(data, total);
    cudaDeviceSynchronize();

    int intact = 0;
    for (int p = 0; p < N; p++)
        for (int f = 0; f < FIELDS; f++) intact += data[place(p, f)] == 100 * f + p;
    printf("total mass: %d\nintact values: %d\n", *total, intact);
    cudaFree(data);
    cudaFree(total);
}
