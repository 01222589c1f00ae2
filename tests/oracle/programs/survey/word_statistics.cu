// Letter histogram, pattern search and a Caesar cipher over a text.
#include <bits/stdc++.h>
#include <cuda_runtime.h>
using namespace std;

#define ll long long
#define all(v) (v).begin(), (v).end()
#define rep(i, n) for (int i = 0; i < (int)(n); i++)
#define NUM_BINS 26
#define CFACTOR 4

static const char *SAMPLE = R"(A warp is thirty-two threads that share one instruction stream.
When threads of a warp disagree about a branch, the warp runs both sides;
the threads that did not take a side wait. A block is many warps, and a grid is many blocks.
)";

__host__ __device__ int letterIndex(char c) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
    return c >= 'a' && c <= 'z' ? c - 'a' : -1;
}

__global__ void histogramPrivate(const char *text, unsigned length, unsigned ll *histo) {
    __shared__ unsigned bins[NUM_BINS];
    for (unsigned bin = threadIdx.x; bin < NUM_BINS; bin += blockDim.x) bins[bin] = 0u;
    __syncthreads();
    unsigned tid = blockIdx.x * blockDim.x + threadIdx.x;
    for (unsigned i = tid * CFACTOR; i < min((tid + 1) * CFACTOR, length); ++i)
        if (int letter = letterIndex(text[i]); letter >= 0) atomicAdd(&(bins[letter]), 1);
    __syncthreads();
    if (threadIdx.x < NUM_BINS && bins[threadIdx.x] > 0) atomicAdd(histo + threadIdx.x, bins[threadIdx.x]);
}

struct Pattern {
    char text[16];
    int length;
};

__global__ void search(const char *text, int length, Pattern pattern, unsigned *hits, int *first) {
    int at = blockIdx.x * blockDim.x + threadIdx.x, k = 0;
    while (at + k < length && k < pattern.length && text[at + k] == pattern.text[k]) k++;
    unsigned found = __ballot_sync(0xFFFFFFFF, k == pattern.length);
    if (threadIdx.x % 32 == 0) {
        hits[at / 32] = found;
        if (found) atomicMin(first, at + __ffs(found) - 1);
    }
}

__global__ void caesar(char *text, int length, int shift) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= length) return;
    int letter = letterIndex(text[i]);
    if (~letter) text[i] += (letter + shift) % 26 - letter;
}

int main() {
    ios_base::sync_with_stdio(false);
    cin.tie(NULL);

    string text;
    rep(copy, 12) text.append(SAMPLE);
    int n = text.size(), blocks = (n + 127) / 128;

    char *d_text;
    unsigned ll *d_histo;
    unsigned *d_hits;
    int *d_first;
    cudaMalloc(&d_text, n + 1);
    cudaMalloc(&d_histo, NUM_BINS * sizeof(ll));
    cudaMalloc(&d_hits, blocks * 4 * sizeof(unsigned));
    cudaMalloc(&d_first, sizeof(int));
    cudaMemset(d_histo, 0, NUM_BINS * sizeof(ll));
    cudaMemcpy(d_text, text.c_str(), n + 1, cudaMemcpyHostToDevice);

    histogramPrivate<<<(blocks + CFACTOR - 1) / CFACTOR, 128>>>(d_text, n, d_histo);
    vector<unsigned ll> histo(NUM_BINS);
    cudaMemcpy(histo.data(), d_histo, NUM_BINS * sizeof(ll), cudaMemcpyDeviceToHost);

    unordered_map<char, ll> expected;
    for (char c : text) if (isalpha(c)) expected[tolower(c)]++;
    priority_queue<pair<ll, char>> ranking;
    rep(i, NUM_BINS) {
        assert(expected['a' + i] == histo[i]);
        ranking.emplace(histo[i], 'a' + i);
    }
    rep(place, 5) {
        auto top = ranking.top();
        ranking.pop();
        cout << top.second << ' ' << setfill('.') << setw(6) << top.first << ' ' << string(top.first / 12, '*') << '\n';
    }

    for (const string word : {"warp", "threads", "kernel"}) {
        Pattern pattern{{}, (int)word.length()};
        strncpy(pattern.text, word.data(), sizeof(pattern.text) - 1);
        int first = INT_MAX;
        cudaMemcpy(d_first, &first, sizeof(int), cudaMemcpyHostToDevice);
        search<<<blocks, 128>>>(d_text, n, pattern, d_hits, d_first);
        vector<unsigned> hits(blocks * 4);
        cudaMemcpy(&hits.front(), d_hits, hits.size() * 4, cudaMemcpyDeviceToHost);
        cudaMemcpy(&first, d_first, sizeof(int), cudaMemcpyDeviceToHost);
        int total = accumulate(all(hits), 0, [](int sum, unsigned bits) { return sum + bitset<32>(bits).count(); });
        bool agrees = text.find(word) == (first == INT_MAX ? string::npos : first);
        cout << quoted(word) << ": " << total << " hits, " << bitset<12>(hits[0]) << ", first " << (agrees ? "agrees" : "differs") << endl;
    }

    caesar<<<blocks, 128>>>(d_text, n, 13);
    cudaMemcpy(text.data(), d_text, n, cudaMemcpyDeviceToHost);
    text.erase(text.find_first_of('\n'));
    cout << text << endl;
    transform(all(text), text.begin(), ::toupper);
    reverse(all(text));
    cout << text << endl;
    cudaFree(d_text); cudaFree(d_histo); cudaFree(d_hits); cudaFree(d_first);
}
