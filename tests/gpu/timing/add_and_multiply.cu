// Times a vector add and a tiled matrix product. Built by nvcc it times itself; for WGSL, see docs/gpu.md.
#include <cstdio>

constexpr int TILE = 16, SIDE = 2048, LENGTH = 1 << 24, REPEATS = 9;

__global__ void fill(float *values, int period) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] = i % period * 0.25f;
}

__global__ void add(const float *a, const float *b, float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

__global__ void multiply(const float *a, const float *b, float *c, int n) {
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * TILE + ty, column = blockIdx.x * TILE + tx;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        left[ty][tx] = a[row * n + start + tx];
        right[ty][tx] = b[(start + ty) * n + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += left[ty][k] * right[k][tx];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

// Prints the median of the repeats and a value of the result.
template <class Launch> void measure(const char *name, const float *result, Launch launch) {
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    float times[REPEATS], sample;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        // A launch in front keeps the host's own delay out of the time.
        launch();
        cudaEventRecord(start);
        launch();
        cudaEventRecord(stop);
        cudaEventSynchronize(stop);
        cudaEventElapsedTime(&sample, start, stop);
        int at = repeat;
        for (; at > 0 && times[at - 1] > sample; at--) times[at] = times[at - 1];
        times[at] = sample;
    }
    cudaMemcpy(&sample, result + 12345, sizeof sample, cudaMemcpyDeviceToHost);
    printf("%s: %.4f ms (%.4f to %.4f), result %.4f\n", name, times[REPEATS / 2], times[0], times[REPEATS - 1], sample);
}

int main() {
    float *a, *b, *c;
    cudaMalloc(&a, LENGTH * sizeof(float));
    cudaMalloc(&b, LENGTH * sizeof(float));
    cudaMalloc(&c, LENGTH * sizeof(float));
    fill<<<LENGTH / 256, 256>>>(a, 7);
    fill<<<LENGTH / 256, 256>>>(b, 11);
    auto sum = [=] { add<<<LENGTH / 256, 256>>>(a, b, c, LENGTH); };
    auto product = [=] { multiply<<<dim3(SIDE / TILE, SIDE / TILE), dim3(TILE, TILE)>>>(a, b, c, SIDE); };
    sum();
    product();
    measure("vector add", c, sum);
    measure("matrix product", c, product);
    return cudaDeviceSynchronize();
}
