#include <cstdio>

const int BATCH = 4;

__global__ void layer(float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = fmaxf(0.0f, i - 100.0f);
}

int main() {
    float *out;
    cudaMalloc(&out, BATCH * 1024 * sizeof(float));
    layer<<<BATCH, 1024>>>(out);
    cudaDeviceSynchronize();

    cudaDeviceProp card;
    cudaGetDeviceProperties(&card, 0);
    printf("threads launched: %d\n", BATCH * 1024);
    printf("room on the card: %d\n", card.multiProcessorCount * card.maxThreadsPerMultiProcessor);
    cudaFree(out);
}
