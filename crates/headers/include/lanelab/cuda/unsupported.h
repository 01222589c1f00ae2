// The ways into the parts of the runtime that lanelab lacks, so that each is refused by its name.
#pragma once

typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
typedef struct CUgraphNode_st *cudaGraphNode_t;
typedef struct CUmemPool_st *cudaMemPool_t;
typedef unsigned long long cudaSurfaceObject_t;
enum cudaStreamCaptureMode { cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal, cudaStreamCaptureModeRelaxed };

#define __REFUSE(name, what) __BOTH cudaError_t name(...) __UNSUPPORTED(what);
__REFUSE(cudaStreamBeginCapture, "CUDA Graphs")
__REFUSE(cudaStreamEndCapture, "CUDA Graphs")
__REFUSE(cudaGraphCreate, "CUDA Graphs")
__REFUSE(cudaGraphInstantiate, "CUDA Graphs")
__REFUSE(cudaGraphLaunch, "CUDA Graphs")
__REFUSE(cudaGraphDestroy, "CUDA Graphs")
__REFUSE(cudaGraphExecDestroy, "CUDA Graphs")
__REFUSE(cudaDeviceGetDefaultMemPool, "cudaMemPool_t")
__REFUSE(cudaCreateSurfaceObject, "cudaSurfaceObject_t")
__REFUSE(cudaDestroySurfaceObject, "cudaSurfaceObject_t")
__REFUSE(cudaLaunchKernelEx, "cudaLaunchKernelEx")
__REFUSE(cudaMemcpyPeer, "cudaMemcpyPeer")
__REFUSE(cudaMemcpyPeerAsync, "cudaMemcpyPeerAsync")
__REFUSE(cudaBindTexture, "texture<> (CUDA 11)")
__REFUSE(cudaBindTexture2D, "texture<> (CUDA 11)")
__REFUSE(cudaBindTextureToArray, "texture<> (CUDA 11)")
__REFUSE(cudaUnbindTexture, "texture<> (CUDA 11)")
__REFUSE(__cvta_generic_to_shared, "__cvta_generic_to_shared")
#undef __REFUSE

template <class T, int Axes = 1, cudaTextureReadMode Mode = cudaReadModeElementType> struct texture {
    texture() __UNSUPPORTED("texture<> (CUDA 11)");
};
