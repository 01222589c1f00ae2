#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>

struct Square {
    __host__ __device__ int operator()(int x) const { return x * x; }
};

int main() {
    thrust::device_vector<int> d(5);
    thrust::sequence(d.begin(), d.end(), 1);  // 1, 2, 3, 4, 5
    thrust::transform(d.begin(), d.end(), d.begin(), Square());
    thrust::exclusive_scan(d.begin(), d.end(), d.begin());

    thrust::host_vector<int> h = d;
    printf("last element: %d\n", h[4]);
}
