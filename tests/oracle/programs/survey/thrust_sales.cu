// Statistics of a table of sales with Thrust's algorithms and fancy iterators.
#include <thrust/host_vector.h>
#include <thrust/device_vector.h>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
#include <thrust/unique.h>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <string>

template <typename Vector>
void print_vector(const std::string& name, const Vector& v)
{
    typedef typename Vector::value_type T;
    std::cout << "  " << std::setw(14) << name << "  ";
    thrust::copy(v.begin(), v.end(), std::ostream_iterator<T>(std::cout, " "));
    std::cout << std::endl;
}

struct revenue_functor
{
    template <typename Tuple>
    __host__ __device__ void operator()(Tuple t)
    {
        thrust::get<2>(t) = thrust::get<0>(t) * thrust::get<1>(t);
    }
};

struct summary
{
    int n, lowest, highest;
};

struct summarise
{
    __host__ __device__ summary operator()(int x) const { return summary{1, x, x}; }
    __host__ __device__ summary operator()(const summary& a, const summary& b) const
    {
        return summary{a.n + b.n, thrust::min(a.lowest, b.lowest), thrust::max(a.highest, b.highest)};
    }
};

struct is_below
{
    const int limit;
    is_below(int _limit) : limit(_limit) {}
    __host__ __device__ bool operator()(const int& x) const { return x < limit; }
};

__global__ void add_tax(int* revenue, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) revenue[i] += revenue[i] / 10;
}

int main(void)
{
    const size_t N = 400;
    thrust::host_vector<int> h_shop(N), h_price(N), h_amount(N);
    for (size_t i = 0; i < N; i++)
    {
        h_shop[i] = rand() % 7;
        h_price[i] = 5 + rand() % 45;
        h_amount[i] = 1 + rand() % 6;
    }
    thrust::device_vector<int> shop = h_shop, price = h_price, amount(h_amount.begin(), h_amount.end()), revenue(N);

    thrust::for_each(thrust::make_zip_iterator(thrust::make_tuple(price.begin(), amount.begin(), revenue.begin())),
                     thrust::make_zip_iterator(thrust::make_tuple(price.end(), amount.end(), revenue.end())),
                     revenue_functor());
    std::cout << "total " << thrust::reduce(revenue.begin(), revenue.end()) << " = "
              << thrust::inner_product(price.begin(), price.end(), amount.begin(), 0) << std::endl;

    add_tax<<<(N + 127) / 128, 128>>>(thrust::raw_pointer_cast(revenue.data()), N);
    summary all = thrust::transform_reduce(revenue.begin(), revenue.end(), summarise(), summary{0, 1 << 30, 0}, summarise());
    std::cout << all.n << " sales from " << all.lowest << " to " << all.highest << std::endl;

    thrust::stable_sort_by_key(shop.begin(), shop.end(), revenue.begin());
    thrust::device_vector<int> keys(N), sums(N), counts(7), ends(7);
    auto last = thrust::reduce_by_key(shop.begin(), shop.end(), revenue.begin(), keys.begin(), sums.begin());
    keys.erase(last.first, keys.end());
    sums.resize(last.second - sums.begin());
    thrust::reduce_by_key(shop.begin(), shop.end(), thrust::constant_iterator<int>(1), keys.begin(), counts.begin());
    thrust::counting_iterator<int> first(0);
    thrust::upper_bound(shop.begin(), shop.end(), first, first + 7, ends.begin());
    print_vector("shop", keys);
    print_vector("revenue", sums);
    print_vector("sales", counts);
    print_vector("ends", ends);

    int* raw = thrust::raw_pointer_cast(&sums[0]);
    thrust::exclusive_scan(thrust::device, raw, raw + sums.size(), raw);
    thrust::device_ptr<int> wrapped(raw);
    std::cout << "before the last shop: " << wrapped[6] << std::endl;

    price.erase(thrust::remove_if(price.begin(), price.end(), is_below(40)), price.end());
    thrust::sort(price.begin(), price.end(), thrust::greater<int>());
    price.erase(thrust::unique(price.begin(), price.end()), price.end());
    using namespace thrust::placeholders;
    thrust::transform(price.begin(), price.end(), price.begin(), 2 * _1 + 1);
    print_vector("top prices", price);
    return 0;
}
