// A chained hash table built on the GPU with one spin lock for each bucket.
#include "common/textbook.h"

#define SIZE    (8*1024)
#define ELEMENTS    (SIZE / sizeof(unsigned int))
#define HASH_ENTRIES     64

struct Lock {
    int *mutex;
    Lock( void ) {
        MUST( cudaMalloc( (void**)&mutex, sizeof(int) ) );
        MUST( cudaMemset( mutex, 0, sizeof(int) ) );
    }
    ~Lock( void ) {
        cudaFree( mutex );
    }
    __device__ void lock( void ) {
        while( atomicCAS( mutex, 0, 1 ) != 0 );
        __threadfence();
    }
    __device__ void unlock( void ) {
        __threadfence();
        atomicExch( mutex, 0 );
    }
};

struct Entry {
    unsigned int    key;
    void            *value;
    Entry           *next;
};

struct Table {
    size_t  count;
    Entry   **entries;
    Entry   *pool;
};

__device__ __host__ size_t hash( unsigned int key, size_t count ) {
    return key % count;
}

void initialize_table( Table &table, int entries, int elements ) {
    table.count = entries;
    MUST( cudaMalloc( (void**)&table.entries, entries * sizeof(Entry*)) );
    MUST( cudaMemset( table.entries, 0, entries * sizeof(Entry*) ) );
    MUST( cudaMalloc( (void**)&table.pool, elements * sizeof(Entry)) );
}

void copy_table_to_host( const Table &table, Table &host ) {
    host.count = table.count;
    host.entries = (Entry**)calloc( table.count, sizeof(Entry*) );
    host.pool = (Entry*)malloc( ELEMENTS * sizeof( Entry ) );
    MUST( cudaMemcpy( host.entries, table.entries, table.count * sizeof(Entry*), cudaMemcpyDeviceToHost ) );
    MUST( cudaMemcpy( host.pool, table.pool, ELEMENTS * sizeof( Entry ), cudaMemcpyDeviceToHost ) );

    // The links still point into the device's pool.
    for (int i=0; i<table.count; i++)
        if (host.entries[i] != NULL)
            host.entries[i] = (Entry*)((size_t)host.entries[i] - (size_t)table.pool + (size_t)host.pool);
    for (int i=0; i<ELEMENTS; i++)
        if (host.pool[i].next != NULL)
            host.pool[i].next = host.pool + (host.pool[i].next - table.pool);
}

__global__ void add_to_table( unsigned int *keys, Table table, Lock *lock ) {
    int tid = threadIdx.x + blockIdx.x * blockDim.x;
    int stride = blockDim.x * gridDim.x;
    while (tid < ELEMENTS) {
        unsigned int key = keys[tid];
        size_t bucket = hash( key, table.count );
        for (int i=0; i<32; i++) {
            if ((tid % 32) == i) {
                Entry *location = &(table.pool[tid]);
                location->key = key;
                location->value = 0;
                lock[bucket].lock();
                location->next = table.entries[bucket];
                table.entries[bucket] = location;
                lock[bucket].unlock();
            }
        }
        tid += stride;
    }
}

void verify_table( const Table &dev_table ) {
    Table   table;
    copy_table_to_host( dev_table, table );

    int count = 0, longest = 0;
    for (size_t i=0; i<table.count; i++) {
        int length = 0;
        for (Entry *current = table.entries[i]; current != NULL; current = current->next, ++length)
            if (hash( current->key, table.count ) != i)
                printf( "%u is in the wrong bucket, %ld\n", current->key, i );
        if (i < 8)
            printf( "bucket %zu holds %d\n", i, length );
        count += length;
        longest = max( longest, length );
    }
    printf( "%d of %ld elements found; the longest chain has %d\n", count, ELEMENTS, longest );
    free( table.pool );
    free( table.entries );
}

int main( void ) {
    unsigned int *buffer = (unsigned int*)random_bytes( SIZE ), *dev_keys;
    MUST( cudaMalloc( (void**)&dev_keys, SIZE ) );
    MUST( cudaMemcpy( dev_keys, buffer, SIZE, cudaMemcpyHostToDevice ) );

    Table table;
    initialize_table( table, HASH_ENTRIES, ELEMENTS );

    Lock    lock[HASH_ENTRIES];
    Lock    *dev_lock;
    MUST( cudaMalloc( (void**)&dev_lock, HASH_ENTRIES * sizeof( Lock ) ) );
    MUST( cudaMemcpy( dev_lock, lock, HASH_ENTRIES * sizeof( Lock ), cudaMemcpyHostToDevice ) );

    add_to_table<<<6,128>>>( dev_keys, table, dev_lock );
    verify_table( table );

    MUST( cudaFree( table.pool ) );
    MUST( cudaFree( table.entries ) );
    MUST( cudaFree( dev_lock ) );
    MUST( cudaFree( dev_keys ) );
    free( buffer );
    return 0;
}
