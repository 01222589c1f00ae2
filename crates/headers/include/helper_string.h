// The command-line helpers of the CUDA samples. An option is `-name`, `--name` or `--name=value`, in any case.
#pragma once
#include <fstream>

#define EXIT_WAIVED 2
#define STRCASECMP strcasecmp
#define STRNCASECMP strncasecmp
#define STRCPY(to, room, from) strcpy(to, from)
#define FOPEN(file, path, mode) (file = fopen(path, mode))
#define FOPEN_FAIL(file) (file == NULL)
#define SSCANF sscanf
#define SPRINTF sprintf

// What follows `name` in the last argument that starts with it, or null.
inline const char *__option_rest(int argc, const char **argv, const char *name, bool whole_name) {
    for (int i = argc - 1; i > 0; --i) {
        const char *option = argv[i], *wanted = name;
        while (*option == '-') ++option;
        while (*wanted && tolower(*wanted) == tolower(*option)) ++wanted, ++option;
        if (*wanted == 0 && (!whole_name || *option == 0 || *option == '=')) return option + (*option == '=');
    }
    return nullptr;
}

inline bool checkCmdLineFlag(int argc, const char **argv, const char *name) {
    return __option_rest(argc, argv, name, true) != nullptr;
}
inline int getCmdLineArgumentInt(int argc, const char **argv, const char *name) {
    const char *value = __option_rest(argc, argv, name, false);
    return value ? atoi(value) : 0;
}
inline float getCmdLineArgumentFloat(int argc, const char **argv, const char *name) {
    const char *value = __option_rest(argc, argv, name, false);
    return value ? atof(value) : 0;
}
inline bool getCmdLineArgumentString(int argc, const char **argv, const char *name, char **value) {
    *value = (char *)__option_rest(argc, argv, name, false);
    return *value != nullptr;
}
template <class T> bool getCmdLineArgumentValue(int argc, const char **argv, const char *name, T *value) {
    const char *text = __option_rest(argc, argv, name, false);
    if (text) *value = T(atoi(text));
    return text != nullptr;
}

// Looks in the current folder and in `data/`. The caller frees the path.
inline char *sdkFindFilePath(const char *name, const char *) {
    for (const char *folder : {"./", "./data/"}) {
        std::string path = std::string(folder) + name;
        if (std::ifstream(path).is_open()) return strcpy((char *)malloc(path.size() + 1), path.c_str());
    }
    printf("\nerror: sdkFindFilePath: file <%s> not found!\n", name);
    return nullptr;
}
