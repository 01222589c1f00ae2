// Copy and transpose kernels, each timed and checked through one macro.
#include <stdio.h>
#include <assert.h>

// A no-op in release builds.
inline
cudaError_t checkCuda(cudaError_t result)
{
#if defined(DEBUG) || defined(_DEBUG)
  if (result != cudaSuccess) {
    fprintf(stderr, "CUDA Runtime Error: %s\n", cudaGetErrorString(result));
    assert(result == cudaSuccess);
  }
#endif
  return result;
}

const int TILE_DIM = 32;
const int BLOCK_ROWS = 8;
const int NUM_REPS = 2;

void postprocess(const float *ref, const float *res, int n, float ms)
{
  unsigned hash = 2166136261u;
  for (int i = 0; i < n; i++) {
    if (res[i] != ref[i]) {
      printf("%d %f %f\n%25s\n", i, res[i], ref[i], "*** FAILED ***");
      return;
    }
    union { float f; unsigned u; } bits = { res[i] };
    hash = (hash ^ bits.u >> 8) * 16777619;
  }
  printf("%20.8X\n", hash);
  fprintf(stderr, "%20.2f\n", 2 * n * sizeof(float) * 1e-6 * NUM_REPS / ms );
}

__global__ void copy(float *odata, const float *idata)
{
  int x = blockIdx.x * TILE_DIM + threadIdx.x;
  int y = blockIdx.y * TILE_DIM + threadIdx.y;
  int width = gridDim.x * TILE_DIM;
  for (int j = 0; j < TILE_DIM; j+= BLOCK_ROWS)
    odata[(y+j)*width + x] = idata[(y+j)*width + x];
}

__global__ void byColumns(float *odata, const float *idata)
{
  int x = __umul24(blockIdx.x, TILE_DIM) + threadIdx.x;
  int y = __mul24(blockIdx.y, TILE_DIM) + threadIdx.y;
  int width = gridDim.x * TILE_DIM;
  for (int j = 0; j < TILE_DIM; j+= BLOCK_ROWS)
    odata[x*width + (y+j)] = idata[(y+j)*width + x];
}

enum Order { Cartesian, Diagonal };

template <int Padding, Order order = Cartesian>
__global__ void throughTile(float *odata, const float *idata)
{
  __shared__ float tile[TILE_DIM][TILE_DIM+Padding];
  uint3 block = blockIdx;
  if (order == Diagonal) {
    block.y = blockIdx.x;
    block.x = (blockIdx.x + blockIdx.y) % gridDim.x;
  }
  int width = gridDim.x * TILE_DIM;
  int2 at = make_int2(block.x * TILE_DIM + threadIdx.x, block.y * TILE_DIM + threadIdx.y);
  for (int j = 0; j < TILE_DIM; j += BLOCK_ROWS)
     tile[threadIdx.y+j][threadIdx.x] = idata[(at.y+j)*width + at.x];

  __syncthreads();

  at = {int(block.y * TILE_DIM + threadIdx.x), int(block.x * TILE_DIM + threadIdx.y)};
  for (int j = 0; j < TILE_DIM; j += BLOCK_ROWS)
     odata[(at.y+j)*width + at.x] = tile[threadIdx.x][threadIdx.y + j];
}

#define MEASURE(reference, ...) do {                                                 \
    printf("%28s", #__VA_ARGS__);                                                    \
    checkCuda( cudaFuncSetCacheConfig(__VA_ARGS__, cudaFuncCachePreferShared) );     \
    checkCuda( cudaMemset(d_out, 0, mem_size) );                                     \
    checkCuda( cudaEventRecord(startEvent, 0) );                                     \
    for (int i = 0; i < NUM_REPS; i++) __VA_ARGS__<<<dimGrid, dimBlock>>>(d_out, d_in); \
    checkCuda( cudaEventRecord(stopEvent, 0) );                                      \
    checkCuda( cudaEventSynchronize(stopEvent) );                                    \
    checkCuda( cudaEventElapsedTime(&ms, startEvent, stopEvent) );                   \
    checkCuda( cudaMemcpy(h_out, d_out, mem_size, cudaMemcpyDeviceToHost) );         \
    postprocess(reference, h_out, nx * ny, ms);                                      \
  } while (false)

int main(int argc, char **argv)
{
  const int nx = 128, ny = 128;
  const int mem_size = nx*ny*sizeof(float);
  dim3 dimGrid(nx/TILE_DIM, ny/TILE_DIM, 1);
  dim3 dimBlock(TILE_DIM, BLOCK_ROWS, 1);
  printf("dimGrid: %d %d %d. dimBlock: %d %d %d\n", dimGrid.x, dimGrid.y, dimGrid.z, dimBlock.x, dimBlock.y, dimBlock.z);

  float *h_in = (float*)malloc(mem_size), *h_out = (float*)malloc(mem_size), *gold = (float*)malloc(mem_size);
  float *d_in, *d_out, ms;
  cudaEvent_t startEvent, stopEvent;
  checkCuda( cudaMalloc(&d_in, mem_size) );
  checkCuda( cudaMalloc(&d_out, mem_size) );

  if (nx % TILE_DIM || ny % TILE_DIM) {
    printf("nx and ny must be a multiple of TILE_DIM\n");
    goto error_exit;
  }
  for (int j = 0; j < ny; j++)
    for (int i = 0; i < nx; i++)
      gold[i*nx + j] = h_in[j*nx + i] = j*nx + i;
  checkCuda( cudaHostRegister(h_in, mem_size, cudaHostRegisterDefault) );
  checkCuda( cudaMemcpy(d_in, h_in, mem_size, cudaMemcpyHostToDevice) );
  checkCuda( cudaHostUnregister(h_in) );
  checkCuda( cudaEventCreate(&startEvent) );
  checkCuda( cudaEventCreate(&stopEvent, cudaEventBlockingSync) );

  printf("%28s%20s\n", "Routine", "Checksum");
  MEASURE(h_in, copy);
  MEASURE(gold, byColumns);
  MEASURE(gold, throughTile<0>);
  MEASURE(gold, throughTile<1>);
  MEASURE(gold, throughTile<1, Diagonal>);

error_exit:
  checkCuda( cudaFree(d_out) );
  checkCuda( cudaFree(d_in) );
  free(h_in);
  free(h_out);
  free(gold);
}
