// Writes a file, reads it back in several ways, and removes it.
#include <cerrno>
#include <cstdio>

int main() {
    const char *name = "host_files.tmp";
    FILE *file = fopen(name, "w");
    fprintf(file, "%d %.2f\nsecond line\n", 42, 2.5);
    fclose(file);
    const int numbers[3] = {7, 8, 9};
    file = fopen(name, "ab");
    printf("appended %zu\n", fwrite(numbers, sizeof(int), 3, file));
    fclose(file);

    int whole, read[4] = {};
    float part;
    char line[8];
    file = fopen(name, "r");
    int got = fscanf(file, "%d %f ", &whole, &part);
    printf("%d: %d %.1f at %ld\n", got, whole, part, ftell(file));
    ungetc(fgetc(file), file);
    printf("[%s]", fgets(line, sizeof line, file));
    printf(" [%s]\n", fgets(line, sizeof line, file));
    printf("end %d, ", feof(file));
    printf("read %zu, ", fread(read, sizeof(int), 4, file));
    printf("end %d, last %d, next %d\n", feof(file), read[2], fgetc(file));
    fseek(file, -4, SEEK_END);
    printf("end %d at %ld, write gives %d\n", feof(file), ftell(file), fputc('x', file));
    fclose(file);

    printf("removed %d, ", remove(name));
    file = fopen(name, "r");
    printf("then %d: %s\n", file == nullptr, strerror(errno));
}
