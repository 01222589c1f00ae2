// A small ray tracer whose scene is built on the device with new and virtual functions.
#include <iostream>
#include <time.h>
#include <float.h>

#define checkCudaErrors(val) check_cuda( (val), #val, __FILE__, __LINE__ )

void check_cuda(cudaError_t result, char const *const func, const char *const file, int const line) {
    if (result) {
        std::cerr << "CUDA error " << static_cast<unsigned int>(result) << " at " << file << ":" << line << " '" << func << "' \n";
        cudaDeviceReset();
        exit(99);
    }
}

class vec3 {
public:
    __host__ __device__ vec3() {}
    __host__ __device__ vec3(float e0, float e1, float e2) : e{e0, e1, e2} {}
    __host__ __device__ inline float y() const { return e[1]; }
    __host__ __device__ inline vec3 operator-() const { return vec3(-e[0], -e[1], -e[2]); }
    __host__ __device__ inline float operator[](int i) const { return e[i]; }
    __host__ __device__ inline vec3& operator*=(const float t);
    __host__ __device__ inline float length() const { return sqrt(dot(*this, *this)); }
    __host__ __device__ friend float dot(const vec3 &a, const vec3 &b) { return a.e[0]*b.e[0] + a.e[1]*b.e[1] + a.e[2]*b.e[2]; }
    float e[3];
};

__host__ __device__ inline vec3& vec3::operator*=(const float t) { for (float &c : e) c *= t; return *this; }
__host__ __device__ inline vec3 operator+(const vec3 &a, const vec3 &b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
__host__ __device__ inline vec3 operator-(const vec3 &a, const vec3 &b) { return a + -b; }
__host__ __device__ inline vec3 operator*(float t, vec3 v) { return v *= t; }
__host__ __device__ inline vec3 unit_vector(vec3 v) { return (1 / v.length()) * v; }
inline std::ostream& operator<<(std::ostream &os, const vec3 &t) { return os << t[0] << " " << t[1] << " " << t[2]; }

struct ray {
    vec3 A, B;
    __device__ vec3 at(float t) const { return A + t*B; }
};

struct hit_record { float t; vec3 p, normal; };

class hitable {
public:
    __device__ virtual ~hitable() {}
    __device__ virtual bool hit(const ray& r, float t_min, float t_max, hit_record& rec) const = 0;
};

class sphere: public hitable {
public:
    __device__ sphere(vec3 cen, float r) : center(cen), radius(r)  {};
    __device__ virtual bool hit(const ray& r, float tmin, float tmax, hit_record& rec) const;
    vec3 center;
    float radius;
};

__device__ bool sphere::hit(const ray& r, float t_min, float t_max, hit_record& rec) const {
    vec3 oc = r.A - center;
    float a = dot(r.B, r.B), b = dot(oc, r.B), discriminant = b*b - a*(dot(oc, oc) - radius*radius);
    if (discriminant <= 0) return false;
    float t = (-b - sqrt(discriminant))/a;
    if (t >= t_max || t <= t_min) return false;
    rec = hit_record{t, r.at(t), unit_vector(r.at(t) - center)};
    return true;
}

class hitable_list: public hitable {
public:
    __device__ hitable_list(hitable **l, int n) { list = l; list_size = n; }
    __device__ ~hitable_list() { while (list_size--) delete list[list_size]; delete[] list; }
    __device__ bool hit(const ray& r, float t_min, float closest, hit_record& rec) const override {
        bool hit_anything = false;
        for (int i = 0; i < list_size; i++)
            if (list[i]->hit(r, t_min, closest, rec)) hit_anything = true, closest = rec.t;
        return hit_anything;
    }
private:
    hitable **list;
    int list_size;
};

__global__ void create_world(hitable **world) {
    hitable **list = new hitable*[3];
    *(list)   = new sphere(vec3(-0.41,0.03,-1.2), 0.47);
    *(list+1) = new sphere(vec3(0.63,-0.19,-0.9), 0.29);
    *(list+2) = new sphere(vec3(0,-100.5,-1), 100);
    *world    = new hitable_list(list, 3);
}

__global__ void free_world(hitable **world) { delete *world; }

__global__ void render(char *fb, int max_x, int max_y, vec3 light, hitable **world) {
    int i = threadIdx.x + blockIdx.x * blockDim.x;
    int j = threadIdx.y + blockIdx.y * blockDim.y;
    if((i >= max_x) || (j >= max_y)) return;
    ray r{vec3(0, 0, 0), vec3(3.0f * (i + .5f) / max_x - 1.5f, 0.8f - 1.6f * (j + .5f) / max_y, -1)};
    hit_record rec, blocker;
    char shade = ' ';
    if ((*world)->hit(r, 0.0, FLT_MAX, rec)) {
        bool shadow = (*world)->hit({rec.p, light}, 0.01f, FLT_MAX, blocker);
        shade = shadow ? '.' : ":+*#@"[int(4.99f * __saturatef(dot(rec.normal, light)))];
    }
    fb[j*max_x + i] = shade;
}

int main() {
    int nx = 70, ny = 22, tx = 8, ty = 8;
    const vec3 light = unit_vector(vec3(2, 3, 1));
    std::cout << "Rendering a " << nx << "x" << ny << " image, light from " << light << ".\n";

    char *fb;
    hitable **d_world;
    checkCudaErrors(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
    checkCudaErrors(cudaMallocManaged((void **)&fb, nx*ny));
    checkCudaErrors(cudaMalloc((void **)&d_world, sizeof(hitable *)));
    create_world<<<1,1>>>(d_world);

    clock_t start = clock();
    render<<<dim3(nx/tx+1,ny/ty+1), dim3(tx,ty)>>>(fb, nx, ny, light, d_world);
    checkCudaErrors(cudaGetLastError());
    checkCudaErrors(cudaDeviceSynchronize());
    std::cerr << "took " << ((double)(clock() - start)) / CLOCKS_PER_SEC << " seconds.\n";

    for (int j = 0; j < ny; j++) std::cout.write(fb + j*nx, nx) << "|\n";
    free_world<<<1,1>>>(d_world);
    checkCudaErrors(cudaFree(d_world));
    checkCudaErrors(cudaFree(fb));
    cudaDeviceReset();
}
