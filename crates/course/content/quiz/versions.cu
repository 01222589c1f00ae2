#include <cstdio>

// Choose another card: the capability changes, and the driver does not.
int main() {
    cudaDeviceProp p;
    cudaGetDeviceProperties(&p, 0);
    int driver;
    cudaDriverGetVersion(&driver);
    printf("%s: capability %d.%d\n", p.name, p.major, p.minor);
    printf("the driver supports CUDA %d.%d\n", driver / 1000, driver % 1000 / 10);
}
