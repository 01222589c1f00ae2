#include <cstdio>

struct Add {
    int amount;
    __device__ int operator()(int x) const { return x + amount; }
};

struct Square {
    __device__ __forceinline__ int operator()(int x) const { return x * x; }
};

template <int Times, class Operation>
__global__ void repeat(int *value, Operation operation) {
    for (int i = 0; i < Times; i++) *value = operation(*value);
}

int main() {
    int *value;
    cudaMallocManaged(&value, sizeof(int));
    *value = 0;

    constexpr int twice = 2;
    repeat<twice><<<1, 1>>>(value, Add{1});
    repeat<twice><<<1, 1>>>(value, Square{});
    repeat<twice><<<1, 1>>>(value, Add{10});
    cudaDeviceSynchronize();

    printf("value: %d\n", *value);
    cudaFree(value);
}
