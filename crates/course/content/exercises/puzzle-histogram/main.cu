__global__ void histogram(const int *a, int *out, int n) {
    // Your code goes here.
}

#include "check.h"  // the launches and the tests
