// Day 23: attention with an online softmax, against a plain CPU version.
#include <iostream>
#include <cuda.h>
#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#include <cmath>
#include <fstream>
#include <limits>
#include <random>
#include <chrono>
using namespace std;

#define SRAM_SIZE 256
#define sequence_length 48
#define embed_dimension 8

constexpr int Block_cols = SRAM_SIZE / (2 * embed_dimension);
constexpr int Block_rows = std::min(SRAM_SIZE / (2 * embed_dimension), sequence_length);
static_assert(Block_cols > 0, "Block_cols must be positive");
constexpr int Total_col_blocks = (sequence_length + Block_cols - 1) / Block_cols;

__global__ void flashAttentionForward(const float *Query, const float *Key, const float *Value, float *Output,
                                      const float scale, bool causal = false)
{
    extern __shared__ float sram[];
    float *Key_block = sram;
    float *Value_block = &sram[Block_cols * embed_dimension];

    int row = blockIdx.x * Block_rows + threadIdx.x;
    float row_max = -INFINITY, row_sum = 0.0f;
    float acc[embed_dimension] = {};

    for (int col_block = 0; col_block < Total_col_blocks; ++col_block) {
        for (int d = 0; d < embed_dimension; ++d) {
            int source = (col_block * Block_cols + threadIdx.x) * embed_dimension + d;
            Key_block[threadIdx.x * embed_dimension + d] = Key[source];
            Value_block[threadIdx.x * embed_dimension + d] = Value[source];
        }
        __syncthreads();

        for (int k = 0; k < Block_cols; ++k) {
            if (causal and col_block * Block_cols + k > row) break;
            float score = 0.0f;
            for (int d = 0; d < embed_dimension; ++d)
                score += Query[row * embed_dimension + d] * Key_block[k * embed_dimension + d];
            score *= scale;

            float new_max = max(row_max, score);
            float shrink = __expf(row_max - new_max), weight = exp(score - new_max);
            row_sum = row_sum * shrink + weight;
            for (int d = 0; d < embed_dimension; ++d)
                acc[d] = acc[d] * shrink + weight * Value_block[k * embed_dimension + d];
            row_max = new_max;
        }
        __syncthreads();
    }
    for (int d = 0; d < embed_dimension; ++d)
        Output[row * embed_dimension + d] = (row_sum > 0) ? __fdividef(acc[d], row_sum) : 0;
}

typedef float Row[embed_dimension];

void attentionCPU(Row *Q, Row *K, Row *V, Row *O, bool causal) {
    for (int i = 0; i < sequence_length; i++) {
        int visible = causal ? i + 1 : sequence_length;
        vector<double> scores(visible, 0.0);
        double biggest = -numeric_limits<double>::infinity(), total = 0;
        for (int j = 0; j < visible; j++) {
            for (int d = 0; d < embed_dimension; d++) scores[j] += Q[i][d] * K[j][d] / sqrt(embed_dimension);
            biggest = max(biggest, scores[j]);
        }
        for (auto &s : scores) total += s = exp(s - biggest);
        for (int d = 0; d < embed_dimension; d++) {
            O[i][d] = 0;
            for (size_t j = 0; j < scores.size(); j++) O[i][d] += scores[j] / total * V[j][d];
        }
    }
}

int main() {
    float (*Query)[embed_dimension] = new float[sequence_length][embed_dimension];
    auto Key = new float[sequence_length][embed_dimension];
    Row *Value = new Row[sequence_length], *Output = new Row[sequence_length](), *Expected = new Row[sequence_length];

    default_random_engine generator(7);
    normal_distribution<float> distribution(0.0f, 1.0f);
    for (int i = 0; i < sequence_length; i++)
        for (int j = 0; j < embed_dimension; j++) {
            Query[i][j] = distribution(generator);
            Key[i][j] = distribution(generator);
            Value[i][j] = 2.0f * rand() / RAND_MAX - 1.0f;
        }

    const size_t size = sequence_length * sizeof(Row);
    float *device[4];
    Row *host[] = {Query, Key, Value, Output};
    for (int i = 0; i < 4; i++) {
        cudaMalloc(device + i, size);
        cudaMemcpy(device[i], host[i], size, cudaMemcpyHostToDevice);
    }

    for (int causal = 0; causal <= 1; causal++) {
        auto start = chrono::high_resolution_clock::now();
        const int sram_size = 2 * Block_cols * sizeof(Row);
        if (causal)
            flashAttentionForward<<<sequence_length / Block_rows, Block_rows, sram_size>>>(device[0], device[1], device[2], device[3], 1.0f / sqrtf(embed_dimension), true);
        else
            flashAttentionForward<<<sequence_length / Block_rows, Block_rows, sram_size>>>(device[0], device[1], device[2], device[3], 1.0f / sqrtf(embed_dimension));
        cudaError_t err = cudaDeviceSynchronize();
        if (err) { cerr << "CUDA error: " << cudaGetErrorString(err) << endl; return -1; }
        cerr << chrono::duration_cast<chrono::microseconds>(chrono::high_resolution_clock::now() - start).count() << " us" << endl;

        cudaMemcpy(Output, device[3], size, cudaMemcpyDeviceToHost);
        attentionCPU(Query, Key, Value, Expected, causal);
        float worst = 0;
        for (int i = 0; i < sequence_length * embed_dimension; i++) worst = std::fmax(worst, std::abs((*Output)[i] - (*Expected)[i]));
        cout << (causal ? "Causal" : "Full") << " attention: " << (worst < 1e-4f ? "PASSED" : "FAILED") << "\n";
        cout.setf(ios::fixed | ios::showpos);
        cout.precision(2);
        for (int i = 0; i < sequence_length; i += 20) {
            for (float v : Output[i]) cout << v << "\t";
            cout << endl;
        }
        cout.unsetf(ios::showpos);
    }

    for (float *p : device) cudaFree(p);
    for (Row *p : host) delete[] p;
    delete[] Expected;
    return 0;
}
