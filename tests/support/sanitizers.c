/* Criterion exits 0 after a sanitizer's report unless the sanitizer aborts the test. */

/* NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers look for these names. */
const char *__asan_default_options(void)
{
    return "abort_on_error=1:detect_leaks=1";
}

const char *__ubsan_default_options(void)
{
    return "halt_on_error=1:abort_on_error=1:print_stacktrace=1";
}

const char *__tsan_default_options(void)
{
    return "halt_on_error=1:abort_on_error=1";
}
/* NOLINTEND(bugprone-reserved-identifier) */

#if defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define UNDER_TSAN
#endif
#endif

#if defined(__SANITIZE_THREAD__) || defined(UNDER_TSAN)
/* Criterion's sandbox maps memory at an address drawn from rand_r; these land where TSan allows it. */
int rand_r(unsigned *seed) /* NOLINT(readability-non-const-parameter): the C library's signature */
{
    static int calls;
    (void)seed;
    return 0x350000 + calls++ % 0x4000;
}
#endif
