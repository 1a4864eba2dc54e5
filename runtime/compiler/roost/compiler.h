/* All that Roost asks of a compiler beyond C11, in the spelling of gcc and clang, and of MSVC. Every folder
 * may include this header, and it includes none of them. Vectors are in m2/simd/. */
#ifndef RST_COMPILER_H
#define RST_COMPILER_H

#include <stdint.h>
#include <string.h>

#if defined(__GNUC__) || defined(__clang__)

#define RST_INLINE static inline __attribute__((always_inline))
#define RST_NOINLINE __attribute__((noinline))
#define RST_RARELY(condition) __builtin_expect(!!(condition), 0)
#define RST_NONNULL __attribute__((nonnull))
#define RST_RETURNS_NONNULL __attribute__((returns_nonnull))
#define RST_UNSANITIZED __attribute__((no_sanitize("thread", "address")))
/* The function runs when its library is loaded. Only the code for Linux needs this. */
#define RST_ON_LOAD __attribute__((constructor))

/* Goes before a loop. */
#define RST_UNROLL(count) RST_PRAGMA(GCC unroll count)
#define RST_PRAGMA(text) _Pragma(#text)

/* To MinGW's gcc, "printf" means that of an old C library, without %zu. */
#if defined(__MINGW32__) && !defined(__clang__)
#define RST_FORMAT(format_index, first_index) __attribute__((format(gnu_printf, format_index, first_index)))
#else
#define RST_FORMAT(format_index, first_index) __attribute__((format(printf, format_index, first_index)))
#endif

#define rst_prefetch(address) __builtin_prefetch(address)
#define rst_prefetch_to_write(address) __builtin_prefetch(address, 1)

/* The two counts of zeros are undefined for 0. */
RST_INLINE unsigned rst_trailing_zeros(uint64_t bits)
{
    return (unsigned)__builtin_ctzll(bits);
}

RST_INLINE unsigned rst_leading_zeros(uint64_t bits)
{
    return (unsigned)__builtin_clzll(bits);
}

RST_INLINE unsigned rst_popcount(uint64_t bits)
{
    return (unsigned)__builtin_popcountll(bits);
}

RST_INLINE uint32_t rst_swap_bytes(uint32_t word)
{
    return __builtin_bswap32(word);
}

#elif defined(_MSC_VER)

#include <intrin.h>
#include <stdlib.h>

#define RST_INLINE static __forceinline
#define RST_NOINLINE __declspec(noinline)
#define RST_RARELY(condition) (condition)
#define RST_NONNULL
#define RST_RETURNS_NONNULL
#define RST_UNSANITIZED __declspec(no_sanitize_address)
#define RST_UNROLL(count)
#define RST_FORMAT(format_index, first_index)

#ifdef _M_X64
#define rst_prefetch(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#else
#define rst_prefetch(address) __prefetch(address)
#endif
#define rst_prefetch_to_write(address) rst_prefetch(address)

RST_INLINE unsigned rst_trailing_zeros(uint64_t bits)
{
    unsigned long index;
    _BitScanForward64(&index, bits);
    return index;
}

RST_INLINE unsigned rst_leading_zeros(uint64_t bits)
{
    unsigned long index;
    _BitScanReverse64(&index, bits);
    return 63 - index;
}

/* __popcnt64 is an instruction that the first x86-64 processors lack. */
RST_INLINE unsigned rst_popcount(uint64_t bits)
{
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return (unsigned)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
}

RST_INLINE uint32_t rst_swap_bytes(uint32_t word)
{
    return _byteswap_ulong(word);
}

#else
#error "Roost needs gcc, clang or MSVC"
#endif

/* The arguments follow the format, or come as a va_list. */
#define RST_PRINTF(format_index) RST_FORMAT(format_index, (format_index) + 1)
#define RST_VPRINTF(format_index) RST_FORMAT(format_index, 0)

#ifdef _MSC_VER
#define strcasecmp _stricmp
#define strncasecmp _strnicmp
#else
#include <strings.h>
#endif

/* POSIX's stpcpy, which Windows lacks: returns the end of the copy. */
static inline char *rst_stpcpy(char *out, const char *text)
{
    size_t length = strlen(text);
    return (char *)memcpy(out, text, length + 1) + length;
}

#endif
