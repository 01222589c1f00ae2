// Prints what the card offers, then sizes a launch with the occupancy calls.
#include <cuda_runtime.h>
#include <iostream>
#include <memory>
#include <string>
#include <cstdarg>
#include <cstdio>

static void report(const char *label, const char *format, ...) __attribute__((format(printf, 2, 3)));

static void report(const char *label, const char *format, ...) {
  char text[128];
  va_list args;
  va_start(args, format);
  vsnprintf(text, sizeof(text), format, args);
  va_end(args);
  printf("  %-44s %s\n", (std::string(label) + ":").c_str(), text);
}

inline int coresPerSM(int major, int minor) {
  typedef struct {
    int SM;  // 0xMm
    int Cores;
  } sSMtoCores;
  sSMtoCores table[] = {{0x70, 64}, {0x75, 64}, {0x80, 64}, {0x86, 128}, {0x89, 128}, {0x90, 128}, {-1, -1}};
  int index = 0;
  while (table[index].SM != -1) {
    if (table[index].SM == ((major << 4) + minor)) return table[index].Cores;
    index++;
  }
  return table[index - 1].Cores;
}

template <cudaDeviceAttr attribute>
int query(int device) {
  int value = -1;
  cudaDeviceGetAttribute(&value, attribute, device);
  return value;
}

__global__ void square(int *array, int count) {
  extern __shared__ int unused[];
  for (int idx = threadIdx.x + blockIdx.x * blockDim.x; idx < count; idx += gridDim.x * blockDim.x) array[idx] *= array[idx];
}

int main(int argc, char **argv) {
  int deviceCount = 0;
  cudaError_t error_id = cudaGetDeviceCount(&deviceCount);
  if (error_id != cudaSuccess) {
    printf("cudaGetDeviceCount returned %d\n-> %s\n", static_cast<int>(error_id), cudaGetErrorString(error_id));
    exit(EXIT_FAILURE);
  }
  printf("Detected %d CUDA capable device(s)\n", deviceCount);

  for (int dev = 0; dev < deviceCount; ++dev) {
    cudaSetDevice(dev);
    cudaDeviceProp p{};
    cudaGetDeviceProperties(&p, dev);
    int runtimeVersion = 0;
    cudaRuntimeGetVersion(&runtimeVersion);
    size_t freeBytes, totalBytes;
    cudaMemGetInfo(&freeBytes, &totalBytes);

    printf("\nDevice %d: \"%s\"\n", dev, p.name);
    report("Runtime version", "%d.%d", runtimeVersion / 1000, (runtimeVersion % 100) / 10);
    report("Capability", "%d.%d", p.major, p.minor);
    report("Global memory", "%.0f GiB, %s", static_cast<float>(p.totalGlobalMem / 1073741824.0f), freeBytes <= totalBytes ? "some free" : "?");
    report("Cores", "%03d SMs x %03d = %d", p.multiProcessorCount, coresPerSM(p.major, p.minor), coresPerSM(p.major, p.minor) * p.multiProcessorCount);
    report("Memory bus width", "%d-bit", p.memoryBusWidth);
    report("Peak bandwidth", "%.1f GB/s", 2.0 * query<cudaDevAttrMemoryClockRate>(dev) * (p.memoryBusWidth / 8) / 1.0e6);
    report("L2 cache", "%d bytes", p.l2CacheSize);
    report("Largest 2-D texture", "(%d, %d)", p.maxTexture2D[0], p.maxTexture2D[1]);
    report("Constant memory", "%zu bytes", p.totalConstMem);
    report("Shared memory per block / SM", "%zu / %zu bytes", p.sharedMemPerBlock, p.sharedMemPerMultiprocessor);
    report("Registers per block", "%d", p.regsPerBlock);
    report("Threads per SM / block / warp", "%d / %d / %d", p.maxThreadsPerMultiProcessor, p.maxThreadsPerBlock, query<cudaDevAttrWarpSize>(dev));
    report("Largest block", "(%d, %d, %d)", p.maxThreadsDim[0], p.maxThreadsDim[1], p.maxThreadsDim[2]);
    report("Largest grid", "(%d, %d, %d)", p.maxGridSize[0], p.maxGridSize[1], p.maxGridSize[2]);
    report("Largest pitch", "%llu bytes", (unsigned long long)p.memPitch);
    report("Texture alignment", "%zu bytes", p.textureAlignment);
    const struct { const char *label; int cudaDeviceProp::*field; } flags[] = {
        {"Integrated", &cudaDeviceProp::integrated},
        {"Unified addressing", &cudaDeviceProp::unifiedAddressing},
        {"Managed memory", &cudaDeviceProp::managedMemory},
        {"Cooperative launch", &cudaDeviceProp::cooperativeLaunch},
    };
    for (auto &flag : flags) report(flag.label, "%s", p.*flag.field ? "Yes" : "No");

    for (size_t shared : {0, 16 << 10, 48 << 10}) {
      int numBlocks;
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&numBlocks, square, 96, shared);
      std::cout << "Occupancy with " << shared / 1024 << " KiB: " << double(numBlocks * 96) / p.maxThreadsPerMultiProcessor * 100 << "%" << std::endl;
    }
  }

  const int count = 5000;
  int blockSize, minGridSize, *array;
  cudaOccupancyMaxPotentialBlockSize(&minGridSize, &blockSize, (void *)square, 0, count);
  cudaMallocManaged(&array, count * sizeof(int));
  for (int i = 0; i < count; i += 1) array[i] = i;
  int n = count;
  void *arguments[] = {&array, &n};
  cudaLaunchKernel((void *)square, (count + blockSize - 1) / blockSize, blockSize, arguments);
  cudaDeviceSynchronize();
  std::cout << "Suggested " << minGridSize << " blocks of " << blockSize << "; last square " << array[count - 1] << std::endl;
  cudaFree(array);
  printf("Result = PASS\n");
}
