#pragma once

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>
#include <cuda_runtime.h>

template <class T>
struct UnifiedAllocator {
    using value_type = T;

    UnifiedAllocator() = default;

    template <class U>
    constexpr UnifiedAllocator(UnifiedAllocator<U> const &) noexcept {}

    T *allocate(size_t count) {
        T *block = nullptr;
        if (cudaMallocManaged(&block, count * sizeof(T)) != cudaSuccess)
            throw std::bad_alloc();
        return block;
    }

    void deallocate(T *block, size_t = 0) {
        cudaFree(block);
    }

    // 平凡类型不需要在 CPU 上清零
    template <class ...Args>
    void construct(T *place, Args &&...args) {
        if constexpr (sizeof...(Args) != 0 || !std::is_trivial_v<T>)
            ::new((void *)place) T(std::forward<Args>(args)...);
    }

    template <class U>
    bool operator==(UnifiedAllocator<U> const &) const { return true; }
    template <class U>
    bool operator!=(UnifiedAllocator<U> const &) const { return false; }
};

#define TICK(name) auto started_##name = std::chrono::steady_clock::now();
#define TOCK(name) std::cerr << #name ": " << std::chrono::duration_cast<std::chrono::duration<double>>( \
    std::chrono::steady_clock::now() - started_##name).count() << "s" << std::endl;
