// The ways into the parts of the runtime that lanelab lacks, so that each is refused by its name.
#pragma once

typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
typedef struct CUgraphNode_st *cudaGraphNode_t;
typedef struct CUmemPool_st *cudaMemPool_t;
typedef unsigned long long cudaSurfaceObject_t;
enum cudaStreamCaptureMode {
    cudaStreamCaptureModeGlobal,
    cudaStreamCaptureModeThreadLocal,
    cudaStreamCaptureModeRelaxed
};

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

#define __REFUSE(name) __BOTH int name(...) __UNSUPPORTED(#name);
#define __REFUSE_DIRECTED(name) __REFUSE(name##_rz) __REFUSE(name##_ru) __REFUSE(name##_rd)
#define __REFUSE_MATH(name) __REFUSE(name) __REFUSE(name##f)
#define __REFUSE_PACKED(name) __REFUSE(name##2) __REFUSE(name##4)
__REFUSE_DIRECTED(__fmaf) __REFUSE_DIRECTED(__fma) __REFUSE_DIRECTED(__dadd) __REFUSE_DIRECTED(__dsub)
__REFUSE_DIRECTED(__dmul) __REFUSE_DIRECTED(__ddiv) __REFUSE_DIRECTED(__drcp) __REFUSE_DIRECTED(__dsqrt)
__REFUSE_MATH(remquo) __REFUSE_MATH(erfcx) __REFUSE(j0f) __REFUSE(j1f) __REFUSE(y0f) __REFUSE(y1f)
__REFUSE_PACKED(__vadd) __REFUSE_PACKED(__vsub) __REFUSE_PACKED(__vabsdiffu) __REFUSE_PACKED(__vsadu)
__REFUSE_PACKED(__vmaxu) __REFUSE_PACKED(__vminu) __REFUSE_PACKED(__vavgu) __REFUSE_PACKED(__vcmpeq)
__REFUSE(__dp2a_lo) __REFUSE(__dp2a_hi)
#undef __REFUSE
#undef __REFUSE_DIRECTED
#undef __REFUSE_MATH
#undef __REFUSE_PACKED

template <class T, int Axes = 1, cudaTextureReadMode Mode = cudaReadModeElementType> struct texture {
    texture() __UNSUPPORTED("texture<> (CUDA 11)");
};
