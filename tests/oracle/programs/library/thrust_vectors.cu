// thrust's vectors, pointers and references, and copies between host and device.
#include "show.h"
#include <list>
#include <thrust/copy.h>
#include <thrust/device_free.h>
#include <thrust/device_malloc.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/sequence.h>
#include <thrust/universal_vector.h>
#include <vector>

struct Particle {
    float mass;
    int cell;
    __host__ __device__ Particle() : mass(1.5f), cell(-1) {}
};

__global__ void twice(thrust::device_ptr<int> items) { items[threadIdx.x] = items[threadIdx.x] * 2; }

int main() {
    std::vector<int> source{3, 1, 4, 1, 5};
    thrust::device_vector<int> d(source.begin(), source.end());
    d.push_back(9);
    d.insert(d.begin() + 1, 2, 7);
    d.erase(d.begin() + 4);
    d.resize(9);
    d[7] = d[0];
    d.back() += 6;
    ++d[1];
    twice<<<1, 2>>>(d.data() + 2);
    show("edited", d);
    int sum = d[0] + d[1] * 2;
    std::cout << sum << " " << (d[0] < d.front() + 1) << " " << d.end() - d.begin() << "\n";

    thrust::device_vector<double> wider = d;
    thrust::host_vector<float> h = wider;
    h[0] /= 2;
    wider = h;
    show("converted", wider);
    show("reversed", thrust::host_vector<int>(d.rbegin(), d.rend()));
    std::list<short> chain{8, 6};
    thrust::copy(chain.begin(), chain.end(), d.begin());
    thrust::copy(d.begin(), d.begin() + 3, std::ostream_iterator<int>(std::cout, ","));
    thrust::copy_n(d.cbegin() + 2, 3, source.begin());
    show(" source", source);

    thrust::device_vector<int> other = source;
    thrust::host_vector<int> mirror = other;
    std::cout << (other == mirror) << (other == d) << (other != d) << "\n";
    other.swap(d);
    d.assign(3, 2);
    d.insert(d.begin() + 1, other.begin(), other.begin() + 2);
    d.shrink_to_fit();
    show("assigned", d);

    thrust::device_vector<Particle> particles(3);
    Particle last = particles[2];
    std::cout << last.mass << " " << last.cell << "\n";

    thrust::device_ptr<int> block = thrust::device_malloc<int>(4);
    thrust::sequence(block, block + 4, 10, -3);
    int *raw = thrust::raw_pointer_cast(&block[1]), copied;
    cudaMemcpy(&copied, raw, sizeof copied, cudaMemcpyDeviceToHost);
    std::cout << copied << " " << *(thrust::device_pointer_cast(raw) + 2) << "\n";
    thrust::device_free(block);

    thrust::universal_vector<float> shared(3, 0.5f);
    shared[1] = 4;
    shared.push_back(2);
    show("universal", shared);
}
