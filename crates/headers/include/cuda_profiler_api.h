// These mark a region for an outside profiler, and do nothing without one.
#pragma once

inline cudaError_t cudaProfilerStart() { return cudaSuccess; }
inline cudaError_t cudaProfilerStop() { return cudaSuccess; }
