// Each inclusion looks at NDEBUG again.
#ifndef _ASSERT_H
#define _ASSERT_H 1
__BOTH void __assert_fail(const char *condition, const char *file, unsigned line, const char *function)
    __BUILTIN("host.assert_fail") __BUILTIN("device.assert_fail");
#endif

#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif
