// Three-dimensional copies, allocation in stream order, registered host memory and the device heap.
#include <cstdio>
#include <cstdlib>

__global__ void stamp(cudaPitchedPtr volume) {
    char *slice = (char *)volume.ptr + blockIdx.x * volume.pitch * volume.ysize;
    ((int *)(slice + threadIdx.y * volume.pitch))[threadIdx.x] += 1000 * (blockIdx.x + 1);
}

__global__ void squares(int *out) {
    int *scratch = (int *)malloc(8 * sizeof(int));
    memset(scratch, 0, 8 * sizeof(int));
    for (int i = 0; i < 4; i++) scratch[i] = i * i + 1;
    memcpy(out, scratch, 8 * sizeof(int));
    free(scratch);
    printf("too much from the heap: %d\n", malloc(64 << 20) == nullptr);
}

int main() {
    int h[2][3][4];
    for (int i = 0; i < 24; i++) h[i / 12][i / 4 % 3][i % 4] = i;
    cudaExtent extent = make_cudaExtent(sizeof h[0][0], 3, 2);
    cudaPitchedPtr volume;
    cudaMalloc3D(&volume, extent);
    printf("pitch %zu, %zu by %zu\n", volume.pitch, volume.xsize, volume.ysize);
    cudaMemset3D(volume, 0, extent);
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(h, sizeof h[0][0], 4, 3);
    copy.srcPos = make_cudaPos(sizeof(int), 1, 0);
    copy.dstPtr = volume;
    copy.extent = make_cudaExtent(2 * sizeof(int), 2, 2);
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    stamp<<<2, dim3(4, 3)>>>(volume);
    cudaMemcpy2D(h, sizeof h[0][0], volume.ptr, volume.pitch, sizeof h[0][0], 6, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 24; i++) printf("%5d%s", h[i / 12][i / 4 % 3][i % 4], i % 12 == 11 ? "\n" : "");
    cudaFree(volume.ptr);

    int *pooled, *mapped, *plain = (int *)calloc(8, sizeof(int));
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMallocAsync(&pooled, 8 * sizeof(int), stream);
    squares<<<1, 1, 0, stream>>>(pooled);
    cudaMemcpyAsync(h, pooled, 8 * sizeof(int), cudaMemcpyDeviceToHost, stream);
    cudaFreeAsync(pooled, stream);
    cudaStreamSynchronize(stream);
    cudaHostRegister(plain, 8 * sizeof(int), cudaHostRegisterMapped);
    cudaHostGetDevicePointer(&mapped, plain, 0);
    squares<<<1, 1>>>(mapped);
    cudaDeviceSynchronize();
    printf("%d %d %d, %d %d\n", h[0][0][2], h[0][0][3], h[0][1][0], plain[2], plain[3]);
    cudaHostUnregister(plain);
    free(plain);
    cudaStreamDestroy(stream);
}
