// All-pairs gravity with shared-memory tiles, as a class template over the precision.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <cooperative_groups.h>
#include <vector_types.h>
#include "common/timer.h"

namespace cg = cooperative_groups;

template <typename T> struct vec3 { typedef float Type; };
template <> struct vec3<float> { typedef float3 Type; };
template <> struct vec3<double> { typedef double3 Type; };

template <typename T> struct Body { typename vec3<T>::Type position; T mass; };

template <class T> struct SharedMemory {
  __device__ inline operator T *() {
    extern __shared__ __align__(16) unsigned char smem[];
    return (T *)smem;
  }
};

__constant__ float softeningSquared;
__constant__ double softeningSquared_fp64;

template <typename T> __device__ T getSoftening() { return softeningSquared; }
template <> __device__ double getSoftening<double>() { return softeningSquared_fp64; }
cudaError_t setSoftening(float s) { return cudaMemcpyToSymbol(softeningSquared, &s, sizeof(float), 0, cudaMemcpyHostToDevice); }
cudaError_t setSoftening(double s) { return cudaMemcpyToSymbol(softeningSquared_fp64, &s, sizeof(double)); }

#define DEFINE_OPERATORS(V, S)                                                                              \
  inline __host__ __device__ V operator-(V a, V b) { return make_##V(a.x - b.x, a.y - b.y, a.z - b.z); }    \
  inline __host__ __device__ V operator*(V a, S s) { return make_##V(a.x * s, a.y * s, a.z * s); }          \
  inline __host__ __device__ void operator+=(V &a, V b) { a.x += b.x; a.y += b.y; a.z += b.z; }             \
  inline __host__ __device__ S dot(V a, V b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
DEFINE_OPERATORS(float3, float)
DEFINE_OPERATORS(double3, double)

template <typename T>
__global__ void integrate(Body<T> *__restrict__ next, const Body<T> *__restrict__ now, typename vec3<T>::Type *velocity, T dt) {
  cg::thread_block cta = cg::this_thread_block();
  Body<T> *tile = SharedMemory<Body<T> >();
  const int index = cg::this_grid().thread_rank();
  Body<T> me = now[index];
  typename vec3<T>::Type acceleration = {0.0f, 0.0f, 0.0f};

  for (int t = 0; t < gridDim.x; t++) {
    tile[cta.thread_rank()] = now[t * cta.size() + threadIdx.x];
    cg::sync(cta);
#pragma unroll 8
    for (unsigned int k = 0; k < blockDim.x; k++) {
      auto r = tile[k].position - me.position;
      T invDist = rsqrt(dot(r, r) + getSoftening<T>());
      acceleration += r * (tile[k].mass * invDist * invDist * invDist);
    }
    cta.sync();
  }
  velocity[index] += acceleration * dt;
  me.position += velocity[index] * dt;
  next[index] = me;
}

template <typename T> class BodySystem {
 public:
  typedef typename vec3<T>::Type Vector;
  BodySystem(unsigned int numBodies, unsigned int blockSize = 64);
  virtual ~BodySystem();
  void update(T dt);
  Vector position(int i) const;
  static int instances;

 private:
  BodySystem(const BodySystem &);
  unsigned int m_numBodies, m_blockSize, m_current;
  Body<T> *m_bodies[2];
  Vector *m_velocity;
};

template <typename T> int BodySystem<T>::instances = 0;

template <typename T>
BodySystem<T>::BodySystem(unsigned int numBodies, unsigned int blockSize)
    : m_numBodies(numBodies), m_blockSize(blockSize), m_current(0), m_bodies(), m_velocity(0) {
  Body<T> *host = new Body<T>[numBodies];
  srand48(11);
  for (Body<T> *b = host; b < host + numBodies; b++) {
    b->position.x = 2 * drand48() - 1;
    b->position.y = 2 * drand48() - 1;
    b->position.z = 2 * drand48() - 1;
    b->mass = (T)1 / numBodies;
  }
  for (int i = 0; i < 2; i++) gpuErrchk(cudaMalloc((void **)&m_bodies[i], numBodies * sizeof(Body<T>)));
  gpuErrchk(cudaMalloc((void **)&m_velocity, numBodies * sizeof(Vector)));
  gpuErrchk(cudaMemset(m_velocity, 0, numBodies * sizeof(Vector)));
  gpuErrchk(cudaMemcpy(m_bodies[0], host, numBodies * sizeof(Body<T>), cudaMemcpyHostToDevice));
  gpuErrchk(setSoftening(T(0.01)));
  delete[] host;
  ++instances;
}

template <typename T> BodySystem<T>::~BodySystem() {
  cudaFree(m_bodies[0]); cudaFree(m_bodies[1]); cudaFree(m_velocity);
}

template <typename T> void BodySystem<T>::update(T dt) {
  integrate<T><<<m_numBodies / m_blockSize, m_blockSize, m_blockSize * sizeof(Body<T>)>>>(m_bodies[1 - m_current], m_bodies[m_current], m_velocity, dt);
  m_current = 1 - m_current;
}

template <typename T> typename BodySystem<T>::Vector BodySystem<T>::position(int i) const {
  Vector p;
  gpuErrchk(cudaMemcpy(&p, &m_bodies[m_current][i].position, sizeof p, cudaMemcpyDeviceToHost));
  return p;
}

template class BodySystem<float>;

int main() {
  BodySystem<float> single(192);
  BodySystem<double> precise(192, 32);
  for (int step = 0; step < 4; step++) single.update(0.05f), precise.update(0.05);
  for (int i = 0; i < 192; i += 48) {
    float3 a = single.position(i);
    double3 b = precise.position(i);
    printf("body %3d: % .3f % .3f % .3f | % .7f  %s\n", i, a.x, a.y, a.z, b.x, fabs(a.y - b.y) < 1e-4 ? "close" : "far");
  }
  printf("%d + %d systems\n", BodySystem<float>::instances, precise.instances);
  exit(EXIT_SUCCESS);
}
