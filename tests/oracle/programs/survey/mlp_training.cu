// A two-layer network learns which ring a point lies in. Plain C style.
#include <stdio.h>
#include <stdlib.h>
#include <stdint.h>
#include <stdbool.h>
#include <math.h>
#include <time.h>
#include <float.h>
#include <cuda_runtime.h>

#define INPUT_SIZE 2
#define HIDDEN_SIZE 16
#define OUTPUT_SIZE 2
#define BATCH_SIZE 64
#define EPOCHS 40
#define LEARNING_RATE 0.5

#define CUDA_CHECK(call) \
    do { \
        cudaError_t error = call; \
        if (error != cudaSuccess) { \
            fprintf(stderr, "%s: CUDA error at line %d: %s\n", __func__, __LINE__, cudaGetErrorString(error)); \
            cudaDeviceReset(); \
            exit(EXIT_FAILURE); \
        } \
    } while(0)

typedef enum { PLAIN = 0, TRANSPOSE_A = 1 << 0, TRANSPOSE_B = 1 << 1 } Layout;

typedef struct Layer {
    int in, out;
    float *weights, *bias, *grad_weights, *output, *grad_output;
} Layer;

static float *device_array(size_t n, float scale) {
    float *host = (float *)malloc(n * sizeof *host), *device;
    for (size_t i = 0; i < n; i++) host[i] = ((float)rand() / RAND_MAX * 2.0f - 1.0f) * scale;
    CUDA_CHECK(cudaMalloc(&device, n * sizeof(float)));
    CUDA_CHECK(cudaMemcpy(device, host, n * sizeof(float), cudaMemcpyHostToDevice));
    free(host);
    return device;
}

static Layer make_layer(int in, int out) {
    Layer layer = {.in = in, .out = out, .weights = device_array(in * out, sqrtf(2.0f / in))};
    layer.bias = device_array(out, 0.5f);
    layer.grad_weights = device_array(in * out, 0);
    layer.output = device_array(BATCH_SIZE * out, 0);
    layer.grad_output = device_array(BATCH_SIZE * out, 0);
    return layer;
}

__global__ void matmul_kernel(const float *A, const float *B, float *C, int m, int n, int k, Layout layout) {
    int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= m || col >= n) return;
    float sum = 0.0f;
    for (int i = 0; i < k; ++i)
        sum += A[layout & TRANSPOSE_A ? i * m + row : row * k + i] * B[layout & TRANSPOSE_B ? col * k + i : i * n + col];
    C[row * n + col] = sum;
}

__global__ void bias_kernel(Layer layer, bool squash) {
    float *x = &layer.output[blockIdx.x * layer.out + threadIdx.x];
    *x += layer.bias[threadIdx.x];
    if (squash) *x = tanhf(*x);
}

__global__ void loss_kernel(Layer last, const uint8_t *labels, float *losses) {
    int b = threadIdx.x;
    float *x = last.output + b * OUTPUT_SIZE, max_val = -FLT_MAX, sum = 0.0f;
    for (int i = 0; i < OUTPUT_SIZE; ++i) max_val = fmaxf(max_val, x[i]);
    for (int i = 0; i < OUTPUT_SIZE; ++i) sum += x[i] = expf(x[i] - max_val);
    for (int i = 0; i < OUTPUT_SIZE; ++i)
        last.grad_output[b * OUTPUT_SIZE + i] = ((x[i] /= sum) - (i == labels[b])) / BATCH_SIZE;
    losses[b] = -logf(fmaxf(x[labels[b]], 1e-7f));
}

__global__ void tanh_backward_kernel(Layer layer) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    layer.grad_output[i] *= 1 - powf(layer.output[i], 2);
}

__global__ void update_kernel(Layer layer) {
    int j = threadIdx.x;
    for (int i = 0; i < layer.in; i++) layer.weights[i * layer.out + j] -= LEARNING_RATE * layer.grad_weights[i * layer.out + j];
    for (int b = 0; b < BATCH_SIZE; b++) layer.bias[j] -= LEARNING_RATE * layer.grad_output[b * layer.out + j];
}

static void matmul(const float *A, const float *B, float *C, int m, int n, int k, Layout layout) {
    dim3 block = {8, 8}, grid;
    grid.x = (int)ceil(n / 8.0);
    grid.y = ceil((float)m / block.y);
    matmul_kernel<<<grid, block>>>(A, B, C, m, n, k, layout);
    CUDA_CHECK(cudaGetLastError());
}

int main() {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    srand(3);

    float points[BATCH_SIZE][INPUT_SIZE], losses[BATCH_SIZE];
    uint8_t labels[BATCH_SIZE], *d_labels;
    for (int i = 0; i < BATCH_SIZE; i++) {
        double angle = 2 * M_PI * i / BATCH_SIZE, radius = (labels[i] = i & 1) ? 2.0 : 0.5;
        points[i][0] = radius * cos(angle);
        points[i][1] = radius * sin(angle);
    }
    float *d_points = device_array(BATCH_SIZE * INPUT_SIZE, 0), *d_losses = device_array(BATCH_SIZE, 0);
    CUDA_CHECK(cudaMalloc(&d_labels, sizeof labels));
    CUDA_CHECK(cudaMemcpy(d_points, points, sizeof points, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(d_labels, labels, sizeof labels, cudaMemcpyHostToDevice));
    Layer net[2] = {make_layer(INPUT_SIZE, HIDDEN_SIZE), make_layer(HIDDEN_SIZE, OUTPUT_SIZE)};

    for (int epoch = 1; epoch <= EPOCHS; epoch++) {
        for (int l = 0; l < 2; l++) {
            matmul(l ? net[0].output : d_points, net[l].weights, net[l].output, BATCH_SIZE, net[l].out, net[l].in, PLAIN);
            bias_kernel<<<BATCH_SIZE, net[l].out>>>(net[l], !l);
        }
        loss_kernel<<<1, BATCH_SIZE>>>(net[1], d_labels, d_losses);
        matmul(net[1].grad_output, net[1].weights, net[0].grad_output, BATCH_SIZE, HIDDEN_SIZE, OUTPUT_SIZE, TRANSPOSE_B);
        tanh_backward_kernel<<<BATCH_SIZE, HIDDEN_SIZE>>>(net[0]);
        for (int l = 2; l--;) {
            matmul(l ? net[0].output : d_points, net[l].grad_output, net[l].grad_weights, net[l].in, net[l].out, BATCH_SIZE, TRANSPOSE_A);
            update_kernel<<<1, net[l].out>>>(net[l]);
        }
        if (epoch % 8) continue;
        CUDA_CHECK(cudaMemcpy(losses, d_losses, sizeof losses, cudaMemcpyDeviceToHost));
        float total = 0;
        int correct = 0;
        for (int b = 0; b < BATCH_SIZE; b++) total += losses[b], correct += losses[b] < M_LN2;
        printf("Epoch %2d/%d, Loss: %.3f, Accuracy: %.1f%%\n", epoch, EPOCHS, total / BATCH_SIZE, 100.0f * correct / BATCH_SIZE);
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    fprintf(stderr, "%.2f sec\n", (end.tv_sec - start.tv_sec) + (end.tv_nsec - start.tv_nsec) / 1e9);
    return 0;
}
