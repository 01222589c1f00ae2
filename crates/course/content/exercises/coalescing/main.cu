#include <cstdio>

// How many different 32-byte sectors the warp's addresses lie in.
__device__ int sectors(const void *address) {
    unsigned same = __match_any_sync(0xffffffff, (size_t)address / 32);
    bool is_first = __ffs(same) - 1 == threadIdx.x % 32;
    return __popc(__ballot_sync(0xffffffff, is_first));
}

__global__ void gather(const float *a, float *out) {
    int i = threadIdx.x;
    float sum = a[i];
    sum += a[31 - i];
    sum += a[i + 1];
    sum += a[2 * i];
    sum += a[32 * i];
    out[i] = sum;

    int index[] = {i, 31 - i, i + 1, 2 * i, 32 * i};
    for (int p = 0; p < 5; p++) {
        int count = sectors(&a[index[p]]);
        if (i == 0) printf("pattern %d: sectors %d\n", p + 1, count);
    }
}

int main() {
    float *a, *out;
    cudaMalloc(&a, 1024 * sizeof(float));
    cudaMalloc(&out, 32 * sizeof(float));
    cudaMemset(a, 0, 1024 * sizeof(float));
    gather<<<1, 32>>>(a, out);
    cudaDeviceSynchronize();
    cudaFree(a);
    cudaFree(out);
}
