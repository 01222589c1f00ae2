// Barriers where the translation can prove that all threads come, and where it cannot.
__global__ void proven(int *out, int rounds) {
    __shared__ int ring[64];
    int value = threadIdx.x;
    for (int round = blockIdx.x; round < rounds; round++) {
        if (round % 5 == 4) continue;
        ring[threadIdx.x] = value;
        __syncthreads();
        for (int k = 0; k < 3; k++) {
            if (value % 7 == k) break;
            value += ring[(threadIdx.x + k + 1) % 64] % 13;
        }
        __syncthreads();
        if (round == 290) break;
    }
    if (threadIdx.x % 2) return;
    out[blockIdx.x * 64 + threadIdx.x] = value;
}

// The count comes from memory, and from a loop that has no barrier.
__global__ void unproven(int *out, const int *counts) {
    __shared__ int ring[64];
    int rounds = 0, value = threadIdx.x;
    for (int k = 0; k < 3; k++) rounds += counts[k] + 1;
    if (threadIdx.x >= 48) return;
    while (rounds--) {
        ring[threadIdx.x] = value;
        __syncthreads();
        value = 3 * ring[(threadIdx.x + 17) % 48];
        value += __syncthreads_count(value & 1);
    }
    out[threadIdx.x] = value;
}

// The textbook's last warp, which counts on lanes running in step.
__device__ void finish(volatile int *sums, int t) {
    for (int gap = 32; gap > 0; gap /= 2) sums[t] += sums[t + gap];
}

__global__ void in_step(int *out) {
    __shared__ int sums[64];
    sums[threadIdx.x] = threadIdx.x * threadIdx.x;
    __syncthreads();
    if (threadIdx.x < 32) finish(sums, threadIdx.x);
    if (threadIdx.x == 0) *out = sums[0];
}

// Threads talk through global memory.
__global__ void rotate(int *values) {
    int next = values[(threadIdx.x + 1) % blockDim.x];
    __syncthreads();
    values[threadIdx.x] = next;
}

// Larger than a browser's workgroup, and not a whole number of them.
__global__ void large(unsigned *out) {
    int rank = threadIdx.y * blockDim.x + threadIdx.x;
    out[blockIdx.x * 700 + rank] = __ballot_sync(__activemask(), rank % 3 == 0) + threadIdx.y;
}

int main() {
    int *out, *counts;
    cudaMalloc(&out, 1400 * sizeof(int));
    cudaMalloc(&counts, 3 * sizeof(int));
    cudaMemset(counts, 0, 3 * sizeof(int));
    proven<<<2, 64>>>(out, 300);
    unproven<<<1, 64>>>(out, counts);
    in_step<<<1, 64>>>(out);
    rotate<<<1, 128>>>(out);
    large<<<2, dim3(100, 7)>>>((unsigned *)out);
    return cudaDeviceSynchronize();
}
