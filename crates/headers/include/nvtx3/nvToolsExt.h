// These name regions for an outside profiler, and do nothing without one.
#pragma once

#include <stdint.h>

typedef uint64_t nvtxRangeId_t;

#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA

inline void nvtxMarkA(const char *) {}
inline int nvtxRangePushA(const char *) { return NVTX_NO_PUSH_POP_TRACKING; }
inline int nvtxRangePop() { return NVTX_NO_PUSH_POP_TRACKING; }
inline nvtxRangeId_t nvtxRangeStartA(const char *) { return 0; }
inline void nvtxRangeEnd(nvtxRangeId_t) {}
