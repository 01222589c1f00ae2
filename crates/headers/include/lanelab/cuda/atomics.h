// Atomics, and loads and stores with cache hints. Neither a scope nor a hint changes a result.
#pragma once

#define __ATOMIC(name, row, T) __device__ T name(T *, T) __BUILTIN(row);
#define __ATOMIC_32(name, row) __ATOMIC(name, row, int) __ATOMIC(name, row, unsigned)
#define __ATOMIC_64(name, row) __ATOMIC_32(name, row) __ATOMIC(name, row, unsigned long long)
#define __ATOMIC_CAS(name, T) __device__ T name(T *, T expected, T value) __BUILTIN("atomic.compare_exchange");

#define __ATOMICS(scope)                                        \
    __ATOMIC_64(atomicAdd##scope, "atomic.add")                 \
    __ATOMIC(atomicAdd##scope, "atomic.add", float)             \
    __ATOMIC(atomicAdd##scope, "atomic.add", double)            \
    __ATOMIC_32(atomicSub##scope, "atomic.sub")                 \
    __ATOMIC_64(atomicExch##scope, "atomic.exchange")           \
    __ATOMIC(atomicExch##scope, "atomic.exchange", float)       \
    __ATOMIC_64(atomicMin##scope, "atomic.min")                 \
    __ATOMIC(atomicMin##scope, "atomic.min", long long)         \
    __ATOMIC_64(atomicMax##scope, "atomic.max")                 \
    __ATOMIC(atomicMax##scope, "atomic.max", long long)         \
    __ATOMIC_64(atomicAnd##scope, "atomic.and")                 \
    __ATOMIC_64(atomicOr##scope, "atomic.or")                   \
    __ATOMIC_64(atomicXor##scope, "atomic.xor")                 \
    __ATOMIC(atomicInc##scope, "atomic.inc", unsigned)          \
    __ATOMIC(atomicDec##scope, "atomic.dec", unsigned)          \
    __ATOMIC_CAS(atomicCAS##scope, int)                         \
    __ATOMIC_CAS(atomicCAS##scope, unsigned)                    \
    __ATOMIC_CAS(atomicCAS##scope, unsigned long long)
__ATOMICS()
__ATOMICS(_block)
__ATOMICS(_system)
__ATOMIC_CAS(atomicCAS, unsigned short)
#undef __ATOMIC
#undef __ATOMIC_32
#undef __ATOMIC_64
#undef __ATOMIC_CAS
#undef __ATOMICS

template <class T> __device__ T __ldg(const T *from) { return *from; }
template <class T> __device__ T __ldca(const T *from) { return *from; }
template <class T> __device__ T __ldcg(const T *from) { return *from; }
template <class T> __device__ T __ldcs(const T *from) { return *from; }
template <class T> __device__ T __ldlu(const T *from) { return *from; }
template <class T> __device__ T __ldcv(const T *from) { return *from; }
template <class T> __device__ void __stwt(T *to, T value) { *to = value; }
template <class T> __device__ void __stwb(T *to, T value) { *to = value; }
template <class T> __device__ void __stcg(T *to, T value) { *to = value; }
template <class T> __device__ void __stcs(T *to, T value) { *to = value; }
