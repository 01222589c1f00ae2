#include <cstdio>

__global__ void greet() { printf("hello\n"); }

int main() {
    greet<<<${b}, ${n}>>>();
    cudaDeviceSynchronize();
}
