/* Support code for all chapters. */
#ifndef __TEXTBOOK_H__
#define __TEXTBOOK_H__
#include <stdio.h>

static void ReportFailure( cudaError_t code, const char *file, int line ) {
    if (code != cudaSuccess) {
        printf( "%s (%s, line %d)\n", cudaGetErrorString( code ), file, line );
        exit( EXIT_FAILURE );
    }
}
#define MUST( code ) (ReportFailure( code, __FILE__, __LINE__ ))

#define NOT_NULL( p ) {if (p == NULL) { printf( "out of host memory at line %d\n", __LINE__ ); exit( EXIT_FAILURE );}}

template< typename T >
void exchange( T& a, T& b ) {
    T old = a;
    a = b;
    b = old;
}

void* random_bytes( int size ) {
    unsigned char *block = (unsigned char*)malloc( size );
    NOT_NULL( block );
    for (int i=0; i<size; i++)
        block[i] = rand();
    return block;
}

__device__ unsigned char shade( float level ) {
    return (unsigned char)(255 * (level > 1 ? 1 : level));
}

__global__ void to_pixels( uchar4 *pixels, const float *levels ) {
    int offset = threadIdx.x + blockIdx.x * blockDim.x;
    pixels[offset].x = pixels[offset].y = shade( levels[offset] );
    pixels[offset].z = 255 - shade( levels[offset] );
    pixels[offset].w = 255;
}

#if _WIN32
    #include <windows.h>
    typedef HANDLE Worker;
    #define WORKER_RESULT unsigned WINAPI
#else
    #include <pthread.h>
    typedef pthread_t Worker;
    typedef void *(*WORKER_ROUTINE)(void *);
    #define WORKER_RESULT void

    Worker start_worker( WORKER_ROUTINE routine, void *data ) {
        pthread_t worker;
        pthread_create( &worker, NULL, routine, data );
        return worker;
    }

    void join_workers( const Worker *workers, int count ) {
        for (int i = 0; i < count; i++)
            pthread_join( workers[i], NULL );
    }

    void cancel_worker( Worker worker ) {
        pthread_cancel( worker );
    }
#endif

#endif
