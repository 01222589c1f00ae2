#ifndef GPU_TIMER_H__
#define GPU_TIMER_H__

#include <cuda_runtime.h>
#include <stdio.h>

struct GpuTimer
{
  cudaEvent_t begin;
  cudaEvent_t end;

  GpuTimer()  { cudaEventCreate(&begin); cudaEventCreate(&end); }
  ~GpuTimer() { cudaEventDestroy(begin); cudaEventDestroy(end); }

  void Start() { cudaEventRecord(begin, 0); }
  void Stop()  { cudaEventRecord(end, 0); }

  float Elapsed()
  {
    float ms;
    cudaEventSynchronize(end);
    cudaEventElapsedTime(&ms, begin, end);
    return ms;
  }
};

#define gpuErrchk(answer) { gpuAssert((answer), __FILE__, __LINE__); }
inline void gpuAssert(cudaError_t code, const char *file, int line, bool abort = true)
{
  if (code == cudaSuccess) return;
  fprintf(stderr, "GPU error: %s %s %d\n", cudaGetErrorString(code), file, line);
  if (abort) exit(code);
}

#endif  /* GPU_TIMER_H__ */
