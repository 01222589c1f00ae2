// Activation functions chosen through device function pointers, and an expression template that fuses them.
#include <cuda_runtime.h>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#define CUDA_CALL(x) do { if ((x) != cudaSuccess) throw CudaError(__FUNCTION__, __LINE__); } while (0)

struct CudaError : public std::runtime_error {
    CudaError(const std::string& where, int line) : std::runtime_error(where + ":" + std::to_string(line)) {}
};

#define ACTIVATIONS(X)                                   \
    X(relu, x > 0 ? x : 0)                               \
    X(leaky, x > 0 ? x : 0.01f * x)                      \
    X(sigmoid, 1.0f / (1.0f + expf(-x)))                 \
    X(softplus, log1pf(expf(x)))                         \
    X(elu, x > 0 ? x : expm1f(x))                        \
    X(sign, copysignf(x != 0, x))

#define DEFINE(name, formula) __host__ __device__ float name##_op(float x) { return formula; }
#define POINTER(name, formula) name##_op,
#define LABEL(name, formula) #name,
ACTIVATIONS(DEFINE)

using Activation = float (*)(float);
__device__ Activation d_table[] = {ACTIVATIONS(POINTER)};
const Activation h_table[] = {ACTIVATIONS(POINTER)};
const char* const labels[] = {ACTIVATIONS(LABEL)};
constexpr int kCount = sizeof(labels) / sizeof(labels[0]);

template <class Derived>
struct Expression {
    const Derived& self() const { return static_cast<const Derived&>(*this); }
};

struct View : Expression<View> {
    const float* data;
    explicit View(const float* data) : data(data) {}
    __device__ float operator[](size_t i) const { return data[i]; }
};

template <class L, class R, char op>
struct Binary : Expression<Binary<L, R, op>> {
    L left;
    R right;
    Binary(L l, R r) : left(l), right(r) {}
    __device__ float operator[](size_t i) const { return op == '+' ? left[i] + right[i] : left[i] * right[i]; }
};

template <class E>
struct Applied : Expression<Applied<E>> {
    E inner;
    Activation f;
    Applied(const E& e, Activation f) : inner(e), f(f) {}
    __device__ float operator[](size_t i) const { return (*f)(this->inner[i]); }
};

template <class L, class R>
Binary<L, R, '+'> operator+(const Expression<L>& l, const Expression<R>& r) { return {l.self(), r.self()}; }
template <class L, class R>
auto operator*(const Expression<L>& l, const Expression<R>& r) { return Binary<L, R, '*'>(l.self(), r.self()); }

template <class E>
__global__ void evaluate(float* out, E e, size_t n) {
    size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    if (i < n) out[i] = e[i];
}

class Tensor {
    float* data_ = nullptr;
    size_t size_ = 0;

public:
    explicit Tensor(size_t n) : size_(n) { CUDA_CALL(cudaMalloc(&data_, n * sizeof(float))); }
    Tensor(std::initializer_list<float> values) : Tensor(values.size()) {
        CUDA_CALL(cudaMemcpy(data_, values.begin(), size_ * sizeof(float), cudaMemcpyHostToDevice));
    }
    Tensor(Tensor&& other) noexcept : data_(std::exchange(other.data_, nullptr)), size_(other.size_) {}
    ~Tensor() { if (data_) cudaFree(data_); }

    template <class E>
    Tensor& operator=(const Expression<E>& e) {
        evaluate<<<(size_ + 31) / 32, 32>>>(data_, e.self(), size_);
        return *this;
    }
    View operator*() const { return View(data_); }
    explicit operator std::vector<float>() const {
        std::vector<float> host(size_);
        CUDA_CALL(cudaMemcpy(host.data(), data_, size_ * sizeof(float), cudaMemcpyDeviceToHost));
        return host;
    }
    friend std::ostream& operator<<(std::ostream& out, const Tensor& t);
};

std::ostream& operator<<(std::ostream& out, const Tensor& t) {
    std::ostringstream line;
    line << std::fixed << std::setprecision(3);
    const char* separator = "[";
    for (float v : static_cast<std::vector<float>>(t)) line << std::exchange(separator, ", ") << std::setw(6) << v;
    return out << line.str() << ']';
}

int main() {
    const Tensor x{-2.f, -0.5f, 0.f, 0.75f, 3.f}, w{1, 2, 3, -1, 0.5}, b = {0.25f, 0, 0, 0.5f, -1};
    Activation pointers[kCount];
    CUDA_CALL(cudaMemcpyFromSymbol(pointers, d_table, sizeof pointers));

    std::vector<Tensor> outputs;
    for (int k = 0; k < kCount; ++k) {
        auto affine = *w * *x + *b;
        outputs.emplace_back(5) = Applied<decltype(affine)>(affine, pointers[k]);
        const bool same = std::abs(std::vector<float>(outputs.back()).front() - h_table[k](-1.75f)) < 1e-6;
        std::cout << std::left << std::setw(9) << labels[k] << outputs[k] << (same ? "" : " !") << std::endl;
    }
    std::cout << "squared  " << (outputs[0] = *outputs[1] * *outputs[1]) << std::endl;
    return 0;
}
