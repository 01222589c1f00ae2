// Pointers that may lead into any memory, narrow values, and calls through pointers.
struct Node { Node *next; short weight; char tag[3]; };
struct Span { int *first; int count; };

__constant__ int primes[4] = {2, 3, 5, 7};

__device__ int sum(const int *values, int count) {
    int total = 0;
    while (count--) total += *values++;
    return total;
}

__global__ void anywhere(int *out) {
    __shared__ int tile[8];
    int own[4] = {(int)threadIdx.x, 1, 2, 3};
    tile[threadIdx.x] = 100 + threadIdx.x;
    __syncthreads();
    const int *choices[4] = {own, tile + 2, primes, out + 16};
    int total = sum(choices[threadIdx.x % 4], 4) + sum(own, 2) + sum(tile, 8);
    __syncthreads();
    atomicAdd(threadIdx.x % 2 ? tile : out + 8, total);
    __syncthreads();
    out[threadIdx.x] = total + tile[0];
}

__global__ void link(Node *nodes, Node *other) {
    Node node = {threadIdx.x == 7 ? other : nodes + threadIdx.x + 1, (short)(-1000 * threadIdx.x), {'a', 'b'}};
    node.tag[threadIdx.x % 3] += threadIdx.x;
    nodes[threadIdx.x] = node;
    if (threadIdx.x == 0) *other = Node{nullptr, 77, {}};
}

// Only the list leads to `other`.
__global__ void follow(const Node *node, Span span, bool negate, signed char *bytes) {
    int total = 0;
    for (; node; node = node->next) total += node->weight + node->tag[1];
    span.first[threadIdx.x % span.count] = negate ? -total : total;
    bytes[threadIdx.x] = total >> threadIdx.x;
}

__device__ int twice(int x) { return 2 * x; }
__device__ int square(int x) { return x * x; }
__device__ int (*operations[2])(int) = {twice, square};

struct Counter { __device__ virtual int step() const { return 1; } };
struct Skipper : Counter { int by = 5; __device__ int step() const override { return by; } };

__global__ void indirect(int *out) {
    Counter plain;
    Skipper skipper;
    const Counter *counter = threadIdx.x % 3 ? &plain : &skipper;
    out[threadIdx.x] = operations[threadIdx.x % 2](threadIdx.x) + counter->step();
}

int main() {
    int *out;
    Node *nodes, *other;
    signed char *bytes;
    cudaMalloc(&out, 32 * sizeof(int));
    cudaMalloc(&nodes, 8 * sizeof(Node));
    cudaMalloc(&other, sizeof(Node));
    cudaMalloc(&bytes, 7);
    cudaMemset(out, 1, 32 * sizeof(int));
    anywhere<<<1, 8>>>(out);
    link<<<1, 8>>>(nodes, other);
    follow<<<1, 7>>>(nodes, Span{out + 3, 7}, true, bytes);
    indirect<<<1, 12>>>(out);
    return cudaDeviceSynchronize();
}
