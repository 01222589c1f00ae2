/* European options: the closed formula, a binomial tree and Monte Carlo with a hand-made generator. */
#include <stdio.h>
#include <stdlib.h>
#include <math.h>
#include <sys/time.h>
#include "common/common.h"

#define OPT_N     6
#define STEPS     96
#define PATHS     4096
#define THREAD_N  128

const float RISKFREE = 0.02f, VOLATILITY = 0.30f;

typedef struct __align__(16) {
    float S, X, T;
    unsigned isPut : 1;
    unsigned id : 7;
} TOption;

static __constant__ TOption d_options[OPT_N];
static __device__ double d_price[3][OPT_N];

extern "C" __host__ __device__ double payoff(const TOption *o, double spot);

////////////////////////////////////////////////////////////////////////////////
// Closed formula
////////////////////////////////////////////////////////////////////////////////
__global__ void formulaKernel(float R, float V)
{
    const TOption &o = d_options[threadIdx.x];
    double sqrtT = sqrt((double)o.T);
    double d1 = (log((double)o.S / o.X) + (R + 0.5 * V * V) * o.T) / (V * sqrtT), d2 = d1 - V * sqrtT;
    double sign = o.isPut ? -1 : 1;
    d_price[0][o.id] = sign * (o.S * normcdf(sign * d1) - o.X * exp(-(double)R * o.T) * 0.5 * erfc(-sign * d2 / sqrt(2.0)));
}

////////////////////////////////////////////////////////////////////////////////
// Binomial tree, one block for each option
////////////////////////////////////////////////////////////////////////////////
__global__ void treeKernel(double R, double V)
{
    __shared__ double value[STEPS + 1];
    const TOption *o = d_options + blockIdx.x;
    const int tid = threadIdx.x;
    const double dt = (double)o->T / STEPS, u = exp(V * sqrt(dt)), pu = (exp(R * dt) - 1 / u) / (u - 1 / u);

    if (tid <= STEPS) value[tid] = payoff(o, o->S * pow(u, 2 * tid - STEPS));
    for (int i = STEPS; i > 0; i--)
    {
        __syncthreads();
        double back = tid < i ? exp(-R * dt) * (pu * value[tid + 1] + (1 - pu) * value[tid]) : 0;
        __syncthreads();
        if (tid < i) value[tid] = back;
    }
    if (tid == 0) d_price[1][blockIdx.x] = value[0];
}

////////////////////////////////////////////////////////////////////////////////
// Monte Carlo
////////////////////////////////////////////////////////////////////////////////
struct Pcg
{
    unsigned long long state;
    __device__ explicit Pcg(unsigned long long seed) : state(seed * 0x9E3779B97F4A7C15ULL + 1) { next(); }
    __device__ unsigned next()
    {
        state = state * 6364136223846793005ULL + 1442695040888963407ULL;
        unsigned mixed = ((state >> 18u) ^ state) >> 27u;
        return __funnelshift_r(mixed, mixed, state >> 59);
    }
    __device__ double uniform() { return ldexp(next() + 0.5, -32); }
    __device__ double normal() { double radius = sqrt(-2 * log(uniform())); return radius * cospi(2 * uniform()); }
};

__global__ void monteCarloKernel(double R, double V)
{
    __shared__ double sums[THREAD_N];
    TOption o = d_options[blockIdx.x];
    Pcg rng(blockIdx.x * THREAD_N + threadIdx.x);
    register double sum = 0;
    for (int path = threadIdx.x; path < PATHS; path += THREAD_N)
        sum += payoff(&o, o.S * exp((R - 0.5 * V * V) * o.T + V * sqrt((double)o.T) * rng.normal()));
    sums[threadIdx.x] = sum;
    __syncthreads();
    if (threadIdx.x) return;
    for (int i = 1; i < THREAD_N; i++) sum += sums[i];
    d_price[2][blockIdx.x] = exp(-R * o.T) * sum / PATHS;
}

extern "C" __host__ __device__ double payoff(const TOption *o, double spot)
{
    return fmax(o->isPut ? o->X - spot : spot - o->X, 0.0);
}

float RandFloat(float low, float high)
{
    float t = (float)rand() / (float)RAND_MAX;
    return (1.0f - t) * low + t * high;
}

int main(int argc, char **argv)
{
    TOption options[OPT_N];
    double price[3][OPT_N], sumDelta = 0, sumRef = 0;
    int i;

    srand(5347);
    for (i = 0; i < OPT_N; i++)
    {
        options[i] = (TOption){RandFloat(20.0f, 30.0f), RandFloat(18.0f, 32.0f), RandFloat(0.25f, 4.0f)};
        options[i].isPut = i % 2;
        options[i].id = i;
    }
    CHECK(cudaMemcpyToSymbol(d_options, options, sizeof(options)));

    double start = wallSeconds();
    formulaKernel<<<1, OPT_N>>>(RISKFREE, VOLATILITY);
    treeKernel<<<OPT_N, THREAD_N>>>(RISKFREE, VOLATILITY);
    monteCarloKernel<<<OPT_N, THREAD_N>>>(RISKFREE, VOLATILITY);
    CHECK(cudaMemcpyFromSymbol(price, d_price, sizeof(price)));
    fprintf(stderr, "Options per second: %E\n", OPT_N / (wallSeconds() - start));

    printf("sizeof(TOption) = %d\n%-5s %7s %7s %5s %9s %9s %9s\n", (int)sizeof(TOption), "kind", "S", "X", "T", "formula", "tree", "paths");
    for (i = 0; i < OPT_N; i++)
    {
        printf("%-5s %7.2f %7.2f %5.2f %9.5f %9.5f %9.5f\n", options[i].isPut ? "put" : "call", options[i].S, options[i].X,
               options[i].T, price[0][i], price[1][i], price[2][i]);
        sumDelta += fabs(price[0][i] - price[1][i]);
        sumRef += fabs(price[0][i]);
    }
    printf("L1 norm: %.3E\n", sumDelta / sumRef);
    exit(sumDelta / sumRef < 5e-3 ? EXIT_SUCCESS : EXIT_FAILURE);
}
