#include <cstdio>
#include <vector>

int allocations = 0, frees = 0;

template <class T>
struct Managed {
    using value_type = T;
    T *allocate(size_t n) {
        T *block;
        cudaMallocManaged(&block, n * sizeof(T));
        allocations++;
        return block;
    }
    void deallocate(T *block, size_t) {
        cudaFree(block);
        frees++;
    }
    bool operator==(const Managed &) const { return true; }
    bool operator!=(const Managed &) const { return false; }
};

__global__ void number(int *items, int n) {
    if (threadIdx.x < n) items[threadIdx.x] = threadIdx.x;
}

int main() {
    {
        std::vector<int, Managed<int>> v(8);
        number<<<1, 32>>>(v.data(), v.size());
        cudaDeviceSynchronize();

        v.push_back(100);
        printf("last two: %d %d\n", v[7], v[8]);
    }
    printf("allocations: %d\nfrees: %d\n", allocations, frees);
}
