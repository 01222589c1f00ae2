// __CUDA_ARCH__, function pointers on the device, constexpr tables and templates defined outside their class.
#include <cstdio>

__host__ __device__ int side() {
#ifdef __CUDA_ARCH__
    return __CUDA_ARCH__;
#else
    return -1;
#endif
}

typedef int (*Operation)(int, int);
__device__ int add(int a, int b) { return a + b; }
__device__ int multiply(int a, int b) { return a * b; }
__device__ Operation operations[] = {add, multiply};
__device__ int calls;

template <int N> struct Squares {
    int values[N];
    constexpr Squares() : values() { for (int i = 0; i < N; i++) values[i] = i * i; }
};
constexpr Squares<6> squares;
static_assert(squares.values[5] == 25, "computed by the compiler");
__constant__ Squares<4> small;

template <class T> struct Stack {
    static int made;
    T items[squares.values[2]];
    int size = 0;
    __host__ __device__ void push(T item);
    template <class F> __host__ __device__ T fold(F combine) const;
};
template <class T> int Stack<T>::made = sizeof(T);
template <class U> __host__ __device__ void Stack<U>::push(U item) { items[size++] = item; }
template <class T> template <class F> __host__ __device__ T Stack<T>::fold(F combine) const {
    T result = items[0];
    for (int i = 1; i < size; i++) result = combine(result, items[i]);
    return result;
}

template <int (*Combine)(int, int), class F> __global__ void kernel(Stack<int> stack, F finish) {
    stack.push(small.values[threadIdx.x + 2]);
    atomicAdd(&calls, 1);
    printf("arch %d: %d %d\n", side(), finish(stack.fold(operations[threadIdx.x])), stack.fold(Combine));
}

int main() {
    Stack<int> stack;
    stack.push(2), stack.push(5);
    int bonus = 1000, count;
    kernel<multiply><<<1, 2>>>(stack, [=] __device__(int value) { return value + bonus; });
    cudaMemcpyFromSymbol(&count, calls, sizeof count);
    printf("host %d: %d calls, made %d\n", side(), count, Stack<double>::made);
}
