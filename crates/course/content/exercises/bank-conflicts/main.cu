#include <cstdio>

const int ROW_LENGTH = 32;

__global__ void column(int *sum) {
    __shared__ int tile[32][ROW_LENGTH];
    int lane = threadIdx.x;
    for (int row = 0; row < 32; row++) tile[row][lane] = row;
    __syncthreads();

    atomicAdd(sum, tile[lane][0]);

    int bank = (&tile[lane][0] - &tile[0][0]) % 32;
    int in_my_bank = __popc(__match_any_sync(0xffffffff, bank));
    if (lane == 0) printf("lanes in one bank: %d\nbytes: %d\n", in_my_bank, (int)sizeof tile);
}

int main() {
    int *sum;
    cudaMallocManaged(&sum, sizeof(int));
    *sum = 0;
    column<<<1, 32>>>(sum);
    cudaDeviceSynchronize();
    printf("sum: %d\n", *sum);
    cudaFree(sum);
}
