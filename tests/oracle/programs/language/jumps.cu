// goto in every direction, and switch labels inside loops, with each lane on its own path.
#include <cstdio>

__host__ __device__ int backwards(int n) {
    int total = 0;
again:
    total += n;
    if (--n > 0) goto again;
    return total;
}

__host__ __device__ int into_blocks(int n) {
    int trace = 0, i = 0;
    if (n % 3 == 1) goto inside_else;
    if (n % 3 == 2) goto inside_loop;
    if (n < 100) {
        trace = 1;
    } else {
        trace = 7;
    inside_else:
        trace = trace * 10 + 2;
    }
    for (i = 0; i < 3; i++) {
        trace = trace * 10 + 3;
    inside_loop:
        trace = trace * 10 + 4;
        if (n > 4 && i == 1) goto out;
    }
out:
    return trace;
}

__host__ __device__ int duff(int count) {
    int rounds = (count + 3) / 4, sum = 0, k = 1;
    switch (count % 4) {
    case 0: do { sum += k++;
    case 3:      sum += 10 * k++;
    case 2:      sum += 100 * k++;
    case 1:      sum += 1000 * k++;
            } while (--rounds > 0);
    }
    return sum;
}

__host__ __device__ int machine(int n) {
    int steps = 0;
even:
    if (n & 1) goto odd;
    n /= 2, steps++;
    goto even;
odd:
    if (n == 1) return steps;
    n = 3 * n + 1, steps++;
    goto even;
}

__host__ __device__ int switch_in_loop(int n) {
    int score = 0;
    for (int i = 0; i < n; i++) {
        switch (i % 4) {
        default: score += 1;
        case 1: continue;
        case 2: { int twice = 2 * i; score += twice; break; }
        }
        score *= 2;
    }
    return score;
}

__host__ __device__ void all(int n, int *row) {
    row[0] = backwards(n), row[1] = into_blocks(n), row[2] = duff(n), row[3] = machine(n), row[4] = switch_in_loop(n);
}

__global__ void each(int *table) { all(threadIdx.x + 1, table + 5 * threadIdx.x); }

int main() {
    int *table, host[5];
    cudaMallocManaged(&table, 10 * 5 * sizeof(int));
    each<<<1, 10>>>(table);
    cudaDeviceSynchronize();
    for (int t = 0; t < 10; t++) {
        all(t + 1, host);
        for (int k = 0; k < 5; k++) printf("%8d%s", table[5 * t + k], table[5 * t + k] == host[k] ? "" : "!");
        printf("\n");
    }
    cudaFree(table);
}
