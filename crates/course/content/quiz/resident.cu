#include <cstdio>

__global__ void nothing() {}

int main() {
    int perSm;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&perSm, nothing, ${n}, 0);
    printf("blocks per SM: %d\n", perSm);
}
