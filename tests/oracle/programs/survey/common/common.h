#include <sys/time.h>

#ifndef _COMMON_H
#define _COMMON_H

#define CHECK(call)                                                            \
{                                                                              \
    const cudaError_t status = call;                                           \
    if (status != cudaSuccess)                                                 \
    {                                                                          \
        fprintf(stderr, "CUDA failure at %s:%d, ", __FILE__, __LINE__);        \
        fprintf(stderr, "%d (%s)\n", status, cudaGetErrorString(status));      \
        exit(-10 * status);                                                    \
    }                                                                          \
}

#define CHECK_BLAS(call)                                                       \
{                                                                              \
    cublasStatus_t status;                                                     \
    if ((status = (call)) != CUBLAS_STATUS_SUCCESS) exit(1);                   \
}

inline double wallSeconds()
{
    struct timeval now;
    struct timezone zone;
    int ignored = gettimeofday(&now, &zone);
    return ((double)now.tv_sec + (double)now.tv_usec * 1.e-6);
}

#endif // _COMMON_H
