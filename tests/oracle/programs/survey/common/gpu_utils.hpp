#pragma once

#include <cuda_runtime.h>

#include <chrono>
#include <cstddef>
#include <iostream>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#define CHECK_CUDA_ERROR(value) ::gpu::check((value), #value, __FILE__, __LINE__)
#define CHECK_LAST_CUDA_ERROR() ::gpu::check(cudaGetLastError(), "kernel launch", __FILE__, __LINE__)

namespace gpu {

template <typename T>
void check(T status, char const* const call, char const* const file, int const line) {
    if (status != cudaSuccess) {
        std::ostringstream text;
        text << file << ':' << line << ": " << call << ": " << cudaGetErrorString(status);
        throw std::runtime_error(text.str());
    }
}

constexpr unsigned ceil_div(std::size_t a, std::size_t b) noexcept { return static_cast<unsigned>((a + b - 1) / b); }

struct DeviceDeleter {
    void operator()(void* p) const noexcept { cudaFree(p); }
};

template <typename T>
using device_ptr = std::unique_ptr<T[], DeviceDeleter>;

template <typename T>
device_ptr<T> make_device(std::size_t n) {
    T* raw{nullptr};
    CHECK_CUDA_ERROR(cudaMalloc(&raw, n * sizeof(T)));
    return device_ptr<T>{raw};
}

template <typename T>
device_ptr<T> upload(std::vector<T> const& host) {
    auto device = make_device<T>(host.size());
    CHECK_CUDA_ERROR(cudaMemcpy(device.get(), host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
    return device;
}

template <typename T>
std::vector<T> download(device_ptr<T> const& device, std::size_t n) {
    std::vector<T> host(n);
    CHECK_CUDA_ERROR(cudaMemcpy(host.data(), device.get(), n * sizeof(T), cudaMemcpyDeviceToHost));
    return host;
}

class ScopedTimer {
  public:
    using clock = std::chrono::steady_clock;
    explicit ScopedTimer(std::string label) : label_{std::move(label)}, start_{clock::now()} {}
    ScopedTimer(ScopedTimer const&) = delete;
    ScopedTimer& operator=(ScopedTimer const&) = delete;
    ~ScopedTimer() {
        std::chrono::duration<double, std::milli> const elapsed = clock::now() - start_;
        std::cerr << label_ << ": " << elapsed.count() << " ms\n";
    }

  private:
    std::string label_;
    clock::time_point start_;
};

}  // namespace gpu
