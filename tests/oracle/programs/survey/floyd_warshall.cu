// Homework 4: all-pairs shortest paths, and a path walked back on the CPU.
#include "cuda_runtime.h"
#include "device_launch_parameters.h"

#include <stdio.h>
#include <iostream>
#include <iomanip>
#include <list>
#include <queue>
#include <stack>
#include <vector>
#include <climits>
#include <ctime>

#define INF (INT_MAX / 2)
#define V 40
#define T 8

using std::cout; using std::endl;

cudaError_t floydWithCuda(int dist[][V], int next[V][V]);

__global__ void relaxKernel(int (*dist)[V], int (*next)[V], int k)
{
	int j = blockIdx.x * T + threadIdx.x;
	int i = blockIdx.y * T + threadIdx.y;
	__shared__ int viaRow[T], viaColumn[T];
	if (threadIdx.y == 0) viaRow[threadIdx.x] = dist[k][j];
	if (threadIdx.x == 0) viaColumn[threadIdx.y] = dist[i][k];
	__syncthreads();

	int through = viaColumn[threadIdx.y] + viaRow[threadIdx.x];
	if (through < dist[i][j]) {
		dist[i][j] = through;
		next[i][j] = next[i][k];
	}
}

class Graph
{
	struct Edge { int to, weight; Edge(int t, int w) : to(t), weight(w) {} };
	std::list<Edge> adjacent[V];

public:
	Graph& add(int from, int to, int weight) { adjacent[from].push_back(Edge(to, weight)); return *this; }

	std::vector<int> dijkstra(int source) const
	{
		typedef std::pair<int, int> Item;
		std::priority_queue<Item, std::vector<Item>, std::greater<Item> > open;
		std::vector<int> best(V, INF);
		std::vector<bool> done(V, false);
		open.push(std::make_pair(best[source] = 0, source));
		while (!open.empty()) {
			int u = open.top().second; open.pop();
			if (done[u]) continue;
			done[u] = true;
			for (std::list<Edge>::const_iterator e = adjacent[u].begin(); e != adjacent[u].end(); ++e)
				if (best[u] + e->weight < best[e->to]) open.push(Item(best[e->to] = best[u] + e->weight, e->to));
		}
		return best;
	}
};

int dist[V][V], nextHop[V][V];

int main()
{
	Graph graph;
	for (int i = 0; i < V; i++)
		for (int j = 0; j < V; j++) {
			dist[i][j] = i == j ? 0 : rand() % 12 == 0 ? 1 + rand() % 20 : INF;
			nextHop[i][j] = j;
			if (i != j && dist[i][j] != INF) graph.add(i, j, dist[i][j]);
		}

	time_t began = time(NULL);
	cudaError_t cudaStatus = floydWithCuda(dist, nextHop);
	if (cudaStatus != cudaSuccess) {
		fprintf(stderr, "floydWithCuda failed!");
		return 1;
	}
	std::clog << difftime(time(0), began) << " s" << endl;

	int errors = 0;
	for (int i = 0; i < V; i++) errors += graph.dijkstra(i) != std::vector<int>(dist[i], dist[i] + V);
	for (int i = 0; i < 6; i++, cout << endl)
		for (int j = 0; j < 12; j++)
			dist[i][j] >= INF ? cout << std::setw(5) << "INF" : cout << std::setw(5) << dist[i][j];

	std::stack<int> path;
	for (int at = 0; path.push(at), at != V - 1; at = nextHop[at][V - 1]);
	for (; path.size() > 1; path.pop()) cout << path.top() << " <- ";
	cout << path.top() << "\nRows that differ from Dijkstra: " << errors << endl;

	return cudaDeviceReset() != cudaSuccess;
}

// Helper function that runs the rounds on the GPU.
cudaError_t floydWithCuda(int dist[][V], int next[V][V])
{
	int (*dev_dist)[V] = 0;
	int (*dev_next)[V] = 0;
	const size_t bytes = sizeof(int[V][V]);
	cudaError_t cudaStatus;

	cudaStatus = cudaMalloc((void**)&dev_dist, bytes);
	if (cudaStatus != cudaSuccess) goto Error;
	if ((cudaStatus = cudaMalloc(&dev_next, bytes)) != cudaSuccess) goto Error;
	cudaMemcpy(dev_dist, dist, bytes, cudaMemcpyHostToDevice);
	cudaMemcpy(dev_next, next, bytes, cudaMemcpyKind::cudaMemcpyHostToDevice);

	for (int k = 0; k < V; k++) {
		dim3 threads(T, T), blocks(V / T, V / T);
		relaxKernel <<< blocks, threads >>> (dev_dist, dev_next, k);
		cudaStatus = cudaGetLastError();
		if (cudaStatus != cudaError::cudaSuccess) {
			fprintf(stderr, "relaxKernel launch failed: %s\n", cudaGetErrorString(cudaStatus));
			goto Error;
		}
	}
	cudaMemcpy(dist, dev_dist, bytes, cudaMemcpyDeviceToHost);
	cudaStatus = cudaMemcpy(next, dev_next, bytes, cudaMemcpyDeviceToHost);

Error:
	cudaFree(dev_dist);
	cudaFree(dev_next);
	return cudaStatus;
}
