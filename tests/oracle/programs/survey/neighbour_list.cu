// 分子动力学中的邻居列表：使用与不使用原子函数
#include "common/error.cuh"
#include <algorithm>
#include <cmath>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#ifdef USE_DP
    typedef double real;
#else
    typedef float real;
#endif

int N; // 原子数
const int NUM_REPEATS = 2;
const int MN = 10; // 每个原子最多的邻居数
const real cutoff = 1.9;
const real cutoff_square = cutoff * cutoff;

std::string make_input(void);
void read_xy(const std::string& text, std::vector<real>& x, std::vector<real>& y);
void timing(int *, int *, const real *, const real *, const bool);
void print_neighbor(const int *NN, int *NL, const bool atomic);

int main(void)
{
    std::vector<real> v_x, v_y;
    read_xy(make_input(), v_x, v_y);
    N = v_x.size();
    std::cout << "读入 " << N << " 个原子" << std::endl;

    int *NN, *NL;
    real *x, *y;
    CHECK(cudaMallocManaged((void **)&NN, N * sizeof(int)));
    CHECK(cudaMallocManaged((void **)&NL, N * MN * sizeof(int)));
    CHECK(cudaMallocManaged((void **)&x, N * sizeof(real)));
    CHECK(cudaMallocManaged((void **)&y, N * sizeof(real)));
    std::copy(v_x.begin(), v_x.end(), x);
    std::copy(v_y.begin(), v_y.end(), y);

    for (bool atomic : {true, false})
    {
        std::cout << std::endl << "atomic = " << std::boolalpha << atomic << ":" << std::endl;
        timing(NN, NL, x, y, atomic);
        print_neighbor(NN, NL, atomic);
    }
    CHECK(cudaFree(NN));
    CHECK(cudaFree(NL));
    CHECK(cudaFree(x));
    CHECK(cudaFree(y));
    return 0;
}

std::string make_input(void)
{
    std::stringstream out;
    for (int n = 0; n < 240; ++n)
    {
        if (n % 50 == 0) out << "\n";
        out << (n % 20) * 1.25 + (rand() % 5) / 16.0 << " " << (n / 20) * 1.5 << "\n";
    }
    return out.str();
}

void read_xy(const std::string& text, std::vector<real>& v_x, std::vector<real>& v_y)
{
    std::istringstream infile(text);
    std::string line, word;
    while (std::getline(infile, line))
    {
        std::istringstream words(line);
        if (line.length() == 0) continue;
        for (int i = 0; i < 2; i++)
        {
            if (words >> word) (i == 0 ? v_x : v_y).push_back(std::stod(word));
            else { std::cout << "Error for reading the input" << std::endl; exit(1); }
        }
    }
}

void __global__ find_neighbor_atomic
(int *d_NN, int *d_NL, const real *d_x, const real *d_y, const int N, const real cutoff_square)
{
    const int n1 = blockIdx.x * blockDim.x + threadIdx.x;
    if (n1 >= N) return;
    for (int n2 = n1 + 1; n2 < N; ++n2)
    {
        const real x12 = d_x[n2] - d_x[n1], y12 = d_y[n2] - d_y[n1];
        if (x12 * x12 + y12 * y12 < cutoff_square)
        {
            d_NL[n1 * MN + atomicAdd(&d_NN[n1], 1)] = n2;
            d_NL[n2 * MN + atomicAdd(&d_NN[n2], 1)] = n1;
        }
    }
}

void __global__ find_neighbor_plain(int *d_NN, int *d_NL, const real *d_x, const real *d_y, const int N)
{
    const int n1 = blockIdx.x * blockDim.x + threadIdx.x;
    if (n1 >= N) return;
    int count = 0;
    for (int n2 = 0; n2 < N; ++n2)
    {
        const real x12 = __ldg(d_x + n2) - d_x[n1], y12 = __ldg(&d_y[n2]) - d_y[n1];
        if ((x12 * x12 + y12 * y12 < cutoff_square) && (n2 != n1)) d_NL[n1 * MN + count++] = n2;
    }
    d_NN[n1] = count;
}

void timing(int *NN, int *NL, const real *x, const real *y, const bool atomic)
{
    for (int repeat = 0; repeat < NUM_REPEATS; ++repeat)
    {
        cudaEvent_t start, stop;
        CHECK(cudaEventCreate(&start));
        CHECK(cudaEventCreate(&stop));
        CHECK(cudaMemset(NN, 0, sizeof(int) * N));
        CHECK(cudaEventRecord(start));
        cudaEventQuery(start);
        if (atomic) find_neighbor_atomic<<<(N - 1) / 128 + 1, 128>>>(NN, NL, x, y, N, cutoff_square);
        else        find_neighbor_plain<<<(N - 1) / 128 + 1, 128>>>(NN, NL, x, y, N);
        CHECK(cudaEventRecord(stop));
        CHECK(cudaEventSynchronize(stop));
        float elapsed_time;
        CHECK(cudaEventElapsedTime(&elapsed_time, start, stop));
        std::cerr << "Time = " << elapsed_time << " ms." << std::endl;
        CHECK(cudaEventDestroy(start));
        CHECK(cudaEventDestroy(stop));
    }
}

void print_neighbor(const int *NN, int *NL, const bool)
{
    for (int n = 0; n < N; n += 37)
    {
        std::sort(NL + n * MN, NL + n * MN + NN[n]);
        std::cout << n << ": " << NN[n];
        for (int k = 0; k < MN; ++k)
        {
            if (k < NN[n]) std::cout << " " << NL[n * MN + k];
            else std::cout << " NaN";
        }
        std::cout << std::endl;
    }
}
