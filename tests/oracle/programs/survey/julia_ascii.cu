// A Julia set with a complex-number struct, drawn in characters.
#include "common/textbook.h"

#define DIM 96
#define ROWS 24

struct cuComplexD {
    double  r;
    double  i;
    __host__ __device__ cuComplexD( double a, double b ) : r(a), i(b)  {}
    __host__ __device__ double magnitude2( void ) {
        return r * r + i * i;
    }
    __host__ __device__ cuComplexD operator*(const cuComplexD& a) {
        return cuComplexD(r*a.r - i*a.i, i*a.r + r*a.i);
    }
    __host__ __device__ cuComplexD operator+(const cuComplexD& a) {
        return cuComplexD(r+a.r, i+a.i);
    }
};

struct Bitmap {
    unsigned char   *pixels;
    int     x, y;
    void    *dataBlock;
    void (*onExit)(void*);

    Bitmap( int width, int height, void *d = NULL ) {
        pixels = new unsigned char[width * height * 4];
        x = width;
        y = height;
        dataBlock = d;
    }

    ~Bitmap() {
        delete [] pixels;
    }

    unsigned char* get_ptr( void ) const   { return pixels; }
    long image_size( void ) const { return x * y * 4; }

    static Bitmap** current( void ) {
        static Bitmap   *shown;
        return &shown;
    }

    static void Draw( void ) {
        Bitmap*   bitmap = *(current());
        for (int row = 0; row < bitmap->y; row += bitmap->y / ROWS) {
            for (int col = 0; col < bitmap->x; col++)
                putchar( " .:-=+*#%@"[bitmap->pixels[(col + row * bitmap->x) * 4] * 9 / 255] );
            putchar( '\n' );
        }
    }

    void display_and_exit( void(*e)(void*) = NULL ) {
        *current() = this;
        onExit = e;
        Draw();
        if (dataBlock != NULL && onExit != NULL)
            onExit( dataBlock );
        exit( 0 );
    }
};

__host__ __device__ int julia( int x, int y ) {
    const double scale = 1.5;
    cuComplexD c(-0.75, 0.1875);
    cuComplexD a(scale * (double)(DIM/2 - x)/(DIM/2), scale * (double)(DIM/2 - y)/(DIM/2));

    int i = 0;
    for (i=0; i<16; i++) {
        a = a * a + c;
        if (a.magnitude2() > 1000)
            break;
    }
    return i;
}

__global__ void kernel( float *levels ) {
    int x = blockIdx.x;
    int y = blockIdx.y;
    levels[x + y * gridDim.x] = julia( x, y ) / 16.0f;
}

struct DataBlock {
    unsigned char   *dev_bitmap;
    float           *dev_levels;
};

void cleanup( DataBlock *d ) {
    MUST( cudaFree( d->dev_bitmap ) );
    MUST( cudaFree( d->dev_levels ) );
    printf( "cleaned up\n" );
}

int main( void ) {
    DataBlock   data;
    Bitmap bitmap( DIM, DIM, &data );

    MUST( cudaMalloc( (void**)&data.dev_bitmap, bitmap.image_size() ) );
    MUST( cudaMalloc( (void**)&data.dev_levels, DIM * DIM * sizeof(float) ) );

    dim3    grid(DIM,DIM);
    kernel<<<grid,1>>>( data.dev_levels );
    to_pixels<<<DIM,DIM>>>( (uchar4*)data.dev_bitmap, data.dev_levels );
    MUST( cudaMemcpy( bitmap.get_ptr(), data.dev_bitmap, bitmap.image_size(), cudaMemcpyDeviceToHost ) );

    int inside = 0;
    for (int i=0; i<DIM*DIM; i++)
        inside += julia( i % DIM, i / DIM ) == 16;
    printf( "%d points stay bounded on the CPU\n", inside );
    bitmap.display_and_exit( (void (*)(void*))cleanup );
}
