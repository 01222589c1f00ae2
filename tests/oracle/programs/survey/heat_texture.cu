// Heat spreading over a plate, read through 2-D texture objects on pitched memory.
#include "common/textbook.h"

#define DIM 64
#define MAX_TEMP 1.0f
#define SPEED   0.25f
#define STEPS   20

struct Heater {
    short x, y, radius;
    float temperature;
};

__constant__ Heater heaters[3];

struct Plate {
    float               *cells;
    size_t              pitch;
    cudaTextureObject_t texture;
};

__host__ __device__ inline bool covers( const Heater &h, int x, int y ) {
    return abs( x - h.x ) <= h.radius && abs( y - h.y ) <= h.radius;
}

__global__ void blend( float *dst, size_t pitch, cudaTextureObject_t src ) {
    int x = threadIdx.x + blockIdx.x * blockDim.x;
    int y = threadIdx.y + blockIdx.y * blockDim.y;

    float   t = tex2D<float>(src,x,y-1), b = tex2D<float>(src,x,y+1);
    float   l = tex2D<float>(src,x-1,y), r = tex2D<float>(src,x+1,y);
    float   c = tex2D<float>(src,x,y);
    float   next = c + SPEED * (t + b + r + l - 4 * c);
    for (int i=0; i<3; i++)
        if (covers( heaters[i], x, y )) next = heaters[i].temperature;
    ((float*)((char*)dst + y * pitch))[x] = next;
}

Plate make_plate( void ) {
    Plate plate = { 0 };
    MUST( cudaMallocPitch( (void**)&plate.cells, &plate.pitch, DIM * sizeof(float), DIM ) );
    MUST( cudaMemset2D( plate.cells, plate.pitch, 0, DIM * sizeof(float), DIM ) );

    struct cudaResourceDesc resource;
    memset( &resource, 0, sizeof(resource) );
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D.devPtr = plate.cells;
    resource.res.pitch2D.desc = cudaCreateChannelDesc<float>();
    resource.res.pitch2D.width = resource.res.pitch2D.height = DIM;
    resource.res.pitch2D.pitchInBytes = plate.pitch;

    cudaTextureDesc sampling = {};
    sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
    sampling.filterMode = cudaFilterModePoint;
    sampling.readMode = cudaReadModeElementType;
    MUST( cudaCreateTextureObject( &plate.texture, &resource, &sampling, NULL ) );
    return plate;
}

static float grid_a[DIM][DIM], grid_b[DIM][DIM];

void blend_on_cpu( float (*dst)[DIM], float src[][DIM], const Heater *hot ) {
    #define AT(yy,xx) src[(yy) < 0 ? 0 : (yy) >= DIM ? DIM-1 : (yy)][(xx) < 0 ? 0 : (xx) >= DIM ? DIM-1 : (xx)]
    for (int y=0; y<DIM; y++)
        for (int x=0; x<DIM; x++) {
            dst[y][x] = AT(y,x) + SPEED * (AT(y-1,x) + AT(y+1,x) + AT(y,x+1) + AT(y,x-1) - 4 * AT(y,x));
            for (const Heater *h = hot; h != hot + 3; ++h)
                if (covers( *h, x, y )) dst[y][x] = h->temperature;
        }
    #undef AT
}

int main( void ) {
    const Heater hot[] = { { 10, 12, 3, MAX_TEMP }, { 40, 30, 5, MAX_TEMP / 2 }, { 63, 0, 2, .75 } };
    MUST( cudaMemcpyToSymbol( heaters, hot, sizeof(hot) ) );

    Plate in = make_plate(), out = make_plate();
    float (*cpu_in)[DIM] = grid_a, (*cpu_out)[DIM] = grid_b;

    cudaEvent_t     start, stop;
    MUST( cudaEventCreate( &start ) );
    MUST( cudaEventCreate( &stop ) );
    MUST( cudaEventRecord( start, 0 ) );
    dim3    blocks(DIM/16,DIM/16);
    dim3    threads(16,16);
    for (int i=0; i<STEPS; i++) {
        blend<<<blocks,threads>>>( out.cells, out.pitch, in.texture );
        exchange( in, out );
        blend_on_cpu( cpu_out, cpu_in, hot );
        exchange( cpu_in, cpu_out );
    }
    MUST( cudaEventRecord( stop, 0 ) );
    MUST( cudaEventSynchronize( stop ) );
    float   elapsedTime;
    MUST( cudaEventElapsedTime( &elapsedTime, start, stop ) );
    fprintf( stderr, "Average time per step:  %3.1f ms\n", elapsedTime / STEPS );

    float result[DIM][DIM], worst = 0;
    MUST( cudaMemcpy2D( result, sizeof result[0], in.cells, in.pitch, sizeof result[0], DIM, cudaMemcpyDeviceToHost ) );
    for (int y=0; y<DIM; y++)
        for (int x=0; x<DIM; x++)
            worst = fmaxf( worst, fabsf( result[y][x] - cpu_in[y][x] ) );
    for (int y=0; y<40; y+=4) {
        for (int x=2; x<DIM; x+=6)
            printf( " %5.3f", result[y][x] );
        puts( "" );
    }
    printf( "%s\n", worst < 1e-5 ? "GPU and CPU agree" : "MISMATCH" );

    MUST( cudaDestroyTextureObject( in.texture ) );
    MUST( cudaDestroyTextureObject( out.texture ) );
    MUST( cudaFree( in.cells ) );
    MUST( cudaFree( out.cells ) );
}
