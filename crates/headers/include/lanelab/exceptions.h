// The bookkeeping of `throw` and `catch`. Compiled code tests `__lanelab_pending` after each call that can throw.
#pragma once

struct __lanelab_exception {
    // Compiled code uses the first two.
    size_t type;
    void *object;
    void (*destroy)(void *);
    const char *name;
    const std::exception *standard;
    int uses;
};

struct __lanelab_handler {
    __lanelab_exception *exception;
    __lanelab_handler *outer;
};

inline __lanelab_exception *__lanelab_pending;
inline __lanelab_handler *__lanelab_handling;

inline void __lanelab_throw(void *object, void (*destroy)(void *), const char *name, const std::exception *standard) {
    __lanelab_pending = ::new __lanelab_exception{0, object, destroy, name, standard, 1};
}

inline void __lanelab_rethrow() {
    if (!__lanelab_handling) __lanelab_uncaught("nothing", nullptr);
    __lanelab_pending = __lanelab_handling->exception;
    ++__lanelab_pending->uses;
}

inline void __lanelab_begin_catch() {
    __lanelab_handling = ::new __lanelab_handler{__lanelab_pending, __lanelab_handling};
    __lanelab_pending = nullptr;
}

inline void __lanelab_end_catch() {
    __lanelab_handler *handler = __lanelab_handling;
    __lanelab_exception *exception = handler->exception;
    __lanelab_handling = handler->outer;
    free(handler);
    if (--exception->uses > 0) return;
    if (exception->destroy) exception->destroy(exception->object);
    free(exception->object);
    free(exception);
}

inline void __lanelab_end_if_uncaught() {
    __lanelab_exception *exception = __lanelab_pending;
    __lanelab_pending = nullptr;
    if (exception) __lanelab_uncaught(exception->name, exception->standard);
}
