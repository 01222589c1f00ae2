// The unit is one element, which the host writes and then reads.
#define SIZE 256
#define UNITS (1 << 24)
typedef int Item;

#include <stdlib.h>

void work(int *a, int *b, int *out) {
    float *values = (float *)malloc(UNITS * sizeof(float));
    for (int i = 0; i < UNITS; i++) values[i] = i % 100;
    double sum = 0;
    for (int i = 0; i < UNITS; i++) sum += values[i];
    *out += (int)(sum / 1000);
    free(values);
}

#include "bench.h"
