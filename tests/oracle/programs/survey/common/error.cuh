#pragma once
#include <stdio.h>

// 检查运行时 API 的返回值
#define CHECK(call)                                           \
do                                                            \
{                                                             \
    const cudaError_t result_ = call;                         \
    if (result_ != cudaSuccess)                               \
    {                                                         \
        printf("CUDA call failed: %s\n", #call);              \
        printf("    at %s:%d\n", __FILE__, __LINE__);         \
        printf("    %s\n", cudaGetErrorName(result_));        \
        exit(1);                                              \
    }                                                         \
} while (0)
