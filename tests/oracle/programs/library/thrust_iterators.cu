// thrust's computed iterators, placeholders, execution policies, device lambdas and random numbers.
#include "show.h"
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/functional.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/random.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>

struct Square { __host__ __device__ int operator()(int x) const { return x * x; } };
struct Product {
    __host__ __device__ float operator()(const thrust::tuple<int, float> &t) const { return thrust::get<0>(t) * thrust::get<1>(t); }
};
struct AddFirstToSecond {
    template <class Tuple> __device__ void operator()(Tuple t) { thrust::get<1>(t) += thrust::get<0>(t); }
};
struct Noise {
    __host__ __device__ float operator()(int i) const {
        thrust::default_random_engine engine(7);
        engine.discard(1000 * i);
        return i % 2 ? thrust::uniform_real_distribution<float>(-1, 1)(engine) : thrust::uniform_int_distribution<int>(10, 99)(engine);
    }
};

__global__ void sort_rows(int *rows, int width) {
    int *row = rows + threadIdx.x * width;
    thrust::sort(thrust::seq, row, row + width);
    row[0] = thrust::reduce(thrust::seq, row, row + width);
}

int main() {
    using namespace thrust::placeholders;
    thrust::counting_iterator<int> one(1);
    auto squares = thrust::make_transform_iterator(one, Square());
    std::cout << thrust::reduce(one, one + 100) << " " << thrust::reduce(squares, squares + 10) << " " << squares[4] << "\n";

    thrust::device_vector<int> x(squares, squares + 6);
    thrust::device_vector<float> y(6, 0.5f);
    thrust::transform(x.begin(), x.end(), thrust::make_constant_iterator(7), x.begin(), thrust::modulus<int>());
    thrust::transform(x.begin(), x.end(), y.begin(), y.begin(), 2.0f * _1 + _2);
    show("x", x), show("y", y);

    auto pairs = thrust::make_zip_iterator(thrust::make_tuple(x.begin(), y.begin()));
    thrust::for_each(pairs, pairs + 3, AddFirstToSecond());
    thrust::sort(pairs, pairs + 6);
    auto products = thrust::make_transform_iterator(pairs, Product());
    thrust::tuple<int, float> second = pairs[1];
    std::cout << thrust::reduce(products, products + 6) << " " << thrust::get<1>(second) << "\n";
    show("x", x), show("y", y);

    auto picked = thrust::make_permutation_iterator(y.begin(), x.begin());
    std::cout << thrust::reduce(picked, picked + 6) << " " << picked[5] << "\n";
    thrust::device_vector<int> runs(6);
    auto ends = thrust::reduce_by_key(x.begin(), x.end(), thrust::constant_iterator<int>(1), thrust::make_discard_iterator(), runs.begin());
    runs.erase(ends.second, runs.end());
    show("runs", runs);

    int *raw = thrust::raw_pointer_cast(x.data()), offset = 5;
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    thrust::for_each(thrust::cuda::par.on(stream), raw, raw + 6, [=] __device__(int &n) { n = offset - n * 3; });
    cudaStreamDestroy(stream);
    thrust::for_each_n(thrust::device, thrust::make_counting_iterator(0), 2, [=] __device__(int i) { raw[i] += 100; });
    sort_rows<<<1, 2>>>(raw, 3);
    show("rows", x);
    int local[] = {4, 9, 2};
    thrust::sort(thrust::host, local, local + 3, thrust::greater<int>());
    show("local", local);

    thrust::tabulate(y.begin(), y.end(), Noise());
    show("noise", y);
    thrust::minstd_rand engine;
    thrust::normal_distribution<float> normal(2, 3);
    for (int i = 0; i < 4; i++) printf("%.3f ", normal(engine));
    std::cout << engine() << "\n";
}
