// The standard library's own C++: its `extern fn`s, and the methods of the number types.
// Most generated units read this file, so it includes no system header and stays small.
#ifndef DZ_NATIVE_H
#define DZ_NATIVE_H

#include "dz_runtime.h"

namespace dz::native {

// Each `{}` in `message` stands for the next of `a`, `b` and `c`.
[[noreturn]] DZ_COLD void panic_with(const char* message, SourceLocation at, size_t a, size_t b, size_t c);

// Memory. Allocation panics when it fails, and gives at least one byte.

uint8_t* heap_allocate(size_t size, size_t align, SourceLocation at);
uint8_t* heap_reallocate(uint8_t* block, size_t old_size, size_t new_size, size_t align, SourceLocation at);
void heap_free(uint8_t* block);
void exchange_bytes(uint8_t* a, uint8_t* b, size_t size);
void release_pages(uint8_t* block, size_t size);  // it stays valid, and what it holds may be lost

// The same heap under `--track-memory`.

uint8_t* tracked_allocate(size_t size, size_t align, SourceLocation at);
void tracked_free(uint8_t* block, SourceLocation at);
void check_tracked(const uint8_t* block, size_t size, size_t align, SourceLocation at);
void track_as_shared(const uint8_t* block);
// `check_trusted`: notes the blocks that those in `elements` own, then tells whether all are still there.
uint8_t* watch_owned(const void* elements);
bool owned_survive(uint8_t* watch);

// Threads. An atomic cell has `size` bytes, and a signal is two words.

uint64_t atomic_load(const uint8_t* cell, size_t size);
uint64_t atomic_swap(const uint8_t* cell, size_t size, uint64_t value);
uint64_t atomic_add(const uint8_t* cell, size_t size, uint64_t value);
uint64_t atomic_compare_exchange(const uint8_t* cell, size_t size, uint64_t expected, uint64_t value);
void acquire_lock(const uint32_t* lock);
void release_lock(const uint32_t* lock);
void await_signal(uint32_t* signal, const uint32_t* lock);
void raise_signal(uint32_t* signal, bool for_all);
uint8_t* start_thread(void (*run)(uint8_t*), uint8_t* data);  // null if the system refuses
bool join_thread(uint8_t* thread);                            // false if it is this one
uint64_t thread_number();
bool runs_alone();
void run_on_pool(size_t count, Closure<void, size_t, size_t> run);

// The counts of an `Rc`, which are atomic only in a concurrent program.

DZ_HELPER size_t read_count(const size_t* count) {
  return is_concurrent ? __atomic_load_n(count, __ATOMIC_RELAXED) : *count;
}
DZ_HELPER size_t count_up(size_t* count) {
  return is_concurrent ? __atomic_add_fetch(count, 1, __ATOMIC_RELAXED) : ++*count;
}
DZ_HELPER size_t count_down(size_t* count) {
  return is_concurrent ? __atomic_sub_fetch(count, 1, __ATOMIC_ACQ_REL) : --*count;
}
bool count_up_unless_zero(size_t* count);

// Hashes, which are the same on every target.

// SplitMix64's finaliser.
DZ_HELPER uint64_t hash_bits(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}
uint64_t folded_product(uint64_t a, uint64_t b);  // the halves of the 128-bit product, xored
uint64_t hash_text(Str text);
uint64_t hash_packed(const uint64_t* words, size_t length);  // the same, of what `pack_text` made

// Groups of sixteen bytes. A result has bit `i` set if byte `i` passes.

uint32_t bytes_equal_to(const uint8_t* group, uint8_t byte);
uint32_t bytes_with_high_bit(const uint8_t* group);
void set_group_byte(uint8_t* group, size_t i, uint8_t byte);

// Text, which may be ill-formed.

void copy_text(uint8_t* target, Str text);
void pack_text(uint64_t* words, Str text);  // at most fifteen bytes, as two words that are filled up with zeros
void append_packed(uint64_t* words, size_t length, Str text);
int32_t compare_text(Str a, Str b);
Optional<size_t> find_text(Str text, Str needle);
size_t find_whitespace(Str text);           // or the length
uint32_t decode_utf8(Str text, size_t at);  // the character shifted left by 8, plus its width
Str encode_utf8(char32_t c);                // in a buffer that the thread's next call reuses
bool is_utf8(Slice<const uint8_t> bytes);
size_t count_chars(Str text);
Optional<double> parse_float(Str text);

// The character at byte `*at`, which it steps over.
DZ_HELPER char32_t next_char(Str text, size_t* at) {
  const uint8_t lead = text.ptr[*at];
  if (__builtin_expect(lead < 0x80, 1)) return ++*at, lead;
  const uint32_t decoded = decode_utf8(text, *at);
  *at += decoded & 0xFF;
  return decoded >> 8;
}

// The digits of a number go straight to where they are wanted.
size_t decimal_length(uint64_t value);
void write_decimal(uint8_t* end, uint64_t value);

// Numbers as text, in a buffer that the thread's next call reuses. `style` is 'x' or 'X' for hex.

Str unsigned_text(uint64_t value, char32_t style);
Str signed_text(int64_t value, uint32_t bits, char32_t style);
Str address_text(size_t address);
Str shortest_text(double value, bool is_f32);
Str fixed_text(double value, uint32_t decimals);  // at most 1074 decimals, since all later ones are zeros
char32_t number_fill(Str number, bool zero);

// The destinations of a `Formatter`.

void write_stdout(Str text);
void end_stdout();
void flush_stdout();
void write_stderr(Str text);
void flush_stderr();
void clear_panic_message();
void write_panic_message(Str text);
[[noreturn]] DZ_COLD void panic_with_message(SourceLocation at);
void store_panic_hook(void (*hook)(Str, SourceLocation));

// The operating system. A zero byte must follow each name and path. A `uint32_t` result is 0 or an `IoError`.

void start(int argc, char** argv);
void end_program();
size_t argument_count();
Str argument_at(size_t i);
Str executable_path();
Str environment_value(Str name);
[[noreturn]] void exit_process(int32_t code);

uint64_t monotonic_nanos();
uint64_t unix_nanos();
void sleep_nanos(uint64_t nanos);

uint32_t path_status(Str path, bool* is_file, bool* is_directory, uint64_t* modified);
uint32_t remove_file(Str path);
uint32_t rename_file(Str from, Str to);
uint32_t create_directory(Str path);
uint32_t remove_directory(Str path);
uint32_t open_directory(Str path, uint8_t** directory);
uint32_t read_directory(uint8_t* directory, const uint8_t** name);  // a null name is the end
void close_directory(uint8_t* directory);

uint8_t* standard_input();
uint32_t open_file(Str path, uint32_t mode, uint8_t** file);
void close_file(uint8_t* file);
uint32_t read_file(uint8_t* file, Slice<uint8_t> buffer, size_t* count);
uint32_t read_file_line(uint8_t* file, Slice<uint8_t> buffer, size_t* count);  // stops after a line feed
uint32_t write_file(uint8_t* file, Slice<const uint8_t> bytes);
uint32_t flush_file(uint8_t* file);
uint32_t seek_file(uint8_t* file, uint64_t position);
uint32_t file_position(uint8_t* file, uint64_t* position);
uint32_t file_size(uint8_t* file, uint64_t* size);

}  // namespace dz::native

// `x.method(args)` on a number is `dz::number::method(x, args)`. Only the receiver decides the type.
namespace dz::number {

template <class T>
constexpr bool is_float = static_cast<T>(0.5) != T{0};
template <class T>
constexpr bool is_signed = static_cast<T>(-1) < T{1};
template <class T>
constexpr uint32_t bit_width = 8 * sizeof(T);
template <class T>
constexpr uint64_t all_bits = ~uint64_t{0} >> (64 - bit_width<T>);
template <class T>
constexpr T greatest = static_cast<T>(all_bits<T> >> (is_signed<T> ? 1 : 0));
template <class T>
constexpr T least = static_cast<T>(~greatest<T>);

// The upper half of the 128-bit product.
uint64_t multiply_high(uint64_t a, uint64_t b);

// A function for each method would take six lines here, and this list is easier to read and to check as a table.
// clang-format off
#define DZ_METHOD template <class T> DZ_HELPER
#define DZ_FROM_C(method, function)                                        \
  DZ_METHOD T method(T x) {                                                \
    if constexpr (sizeof(T) == 4) { return __builtin_##function##f(x); }   \
    else { return __builtin_##function(x); }                               \
  }

#if defined(__clang__) && __clang_major__ >= 18
DZ_METHOD T sqrt(T x) { return __builtin_elementwise_sqrt(x); }  // one instruction, since it sets no `errno`
#else
DZ_FROM_C(sqrt, sqrt)
#endif
DZ_FROM_C(floor, floor)  DZ_FROM_C(ceil, ceil)  DZ_FROM_C(round, round)  DZ_FROM_C(trunc, trunc)
DZ_FROM_C(sin, sin)    DZ_FROM_C(cos, cos)      DZ_FROM_C(tan, tan)    DZ_FROM_C(exp, exp)
DZ_FROM_C(asin, asin)  DZ_FROM_C(acos, acos)    DZ_FROM_C(atan, atan)
DZ_FROM_C(ln, log)     DZ_FROM_C(log2, log2)    DZ_FROM_C(log10, log10)

DZ_METHOD double to_f64(T x) { return static_cast<double>(x); }
DZ_METHOD T sign(T x) { return static_cast<T>(x > T{0} ? 1 : x < T{0} ? -1 : 0); }
DZ_METHOD T min(T x, decltype(x) rhs) { return rhs < x ? rhs : x; }
DZ_METHOD T max(T x, decltype(x) rhs) { return rhs > x ? rhs : x; }
DZ_METHOD T clamp(T x, decltype(x) lo, decltype(x) hi) { return x < lo ? lo : x > hi ? hi : x; }

DZ_METHOD T fract(T x) { return x - floor(x); }
DZ_METHOD T lerp(T x, decltype(x) to, decltype(x) t) { return x + (to - x) * t; }
DZ_METHOD T to_radians(T x) { return x * static_cast<T>(0.017453292519943295); }
DZ_METHOD T to_degrees(T x) { return x * static_cast<T>(57.29577951308232); }
DZ_METHOD bool is_nan(T x) { return __builtin_isnan(x); }
DZ_METHOD bool is_finite(T x) { return __builtin_isfinite(x); }
DZ_HELPER float atan2(float y, float x) { return __builtin_atan2f(y, x); }
DZ_HELPER double atan2(double y, double x) { return __builtin_atan2(y, x); }
DZ_HELPER float pow(float x, float exponent) { return __builtin_powf(x, exponent); }
DZ_HELPER double pow(double x, double exponent) { return __builtin_pow(x, exponent); }
DZ_HELPER float abs(float x) { return __builtin_fabsf(x); }
DZ_HELPER double abs(double x) { return __builtin_fabs(x); }

DZ_METHOD uint64_t bits_of(T x) { return static_cast<uint64_t>(x) & all_bits<T>; }
DZ_METHOD T wrapping_add(T x, decltype(x) rhs) { return static_cast<T>(bits_of(x) + bits_of(rhs)); }
DZ_METHOD T wrapping_sub(T x, decltype(x) rhs) { return static_cast<T>(bits_of(x) - bits_of(rhs)); }
DZ_METHOD T wrapping_mul(T x, decltype(x) rhs) { return static_cast<T>(bits_of(x) * bits_of(rhs)); }
DZ_METHOD T abs(T x) { return x > T{0} || !is_signed<T> ? x : wrapping_sub(T{0}, x); }
DZ_METHOD T saturating_add(T x, decltype(x) rhs) {
  return __builtin_add_overflow(x, rhs, &x) ? (rhs > T{0} ? greatest<T> : least<T>) : x;
}
DZ_METHOD T saturating_sub(T x, decltype(x) rhs) {
  return __builtin_sub_overflow(x, rhs, &x) ? (rhs > T{0} ? least<T> : greatest<T>) : x;
}
DZ_METHOD Optional<T> checked_add(T x, decltype(x) rhs) {
  return __builtin_add_overflow(x, rhs, &x) ? Optional<T>{} : Optional<T>{x, true};
}
DZ_METHOD Optional<T> checked_sub(T x, decltype(x) rhs) {
  return __builtin_sub_overflow(x, rhs, &x) ? Optional<T>{} : Optional<T>{x, true};
}
DZ_METHOD Optional<T> checked_mul(T x, decltype(x) rhs) {
  return __builtin_mul_overflow(x, rhs, &x) ? Optional<T>{} : Optional<T>{x, true};
}
DZ_METHOD bool is_power_of_two(T x) { return x > T{0} && (x & (x - 1)) == 0; }
DZ_METHOD uint32_t count_ones(T x) { return __builtin_popcountll(bits_of(x)); }
DZ_METHOD uint32_t leading_zeros(T x) { return bit_width<T> - (x == 0 ? 0 : 64 - __builtin_clzll(bits_of(x))); }
DZ_METHOD uint32_t trailing_zeros(T x) { return x == 0 ? bit_width<T> : __builtin_ctzll(bits_of(x)); }

#undef DZ_FROM_C
#undef DZ_METHOD
// clang-format on

template <class T>
DZ_HELPER T pow(T x, uint32_t exponent) {
  T result = 1;
  for (; exponent != 0; exponent >>= 1) {
    if ((exponent & 1) != 0) result = wrapping_mul(result, x);
    x = wrapping_mul(x, x);
  }
  return result;
}

template <class T>
DZ_HELPER T uniform(T lo, decltype(lo) hi, uint64_t bits) {
  if (!(lo < hi)) return lo;
  if constexpr (is_float<T>) {
    const double unit = static_cast<double>(bits >> 11) * 0x1p-53;
    const T result = static_cast<T>(to_f64(lo) + (to_f64(hi) - to_f64(lo)) * unit);
    return result < hi ? result : lo;
  } else {
    return wrapping_add(lo, static_cast<T>(multiply_high(bits, bits_of(wrapping_sub(hi, lo)))));
  }
}

}  // namespace dz::number

// Optimised code sees the bodies of the shortest routines. Any other calls the copy in dz_native.cpp.
// Every target is little-endian.
#ifdef DZ_DEFINES_NATIVE
#define DZ_KERNEL
#elif defined(__OPTIMIZE__)
#define DZ_KERNEL extern inline __attribute__((gnu_inline))
#endif
#ifdef DZ_KERNEL
namespace dz {

template <class T>
DZ_HELPER T load(const void* source) {
  T value;
  __builtin_memcpy(&value, source, sizeof value);
  return value;
}

template <class T>
DZ_HELPER void store(void* target, const T& value) {
  __builtin_memcpy(target, &value, sizeof value);
}

DZ_KERNEL uint64_t number::multiply_high(uint64_t a, uint64_t b) {
#ifdef __SIZEOF_INT128__
  return static_cast<uint64_t>((static_cast<__uint128_t>(a) * b) >> 64);
#else
  constexpr uint64_t low = 0xFFFFFFFF;
  const uint64_t first = (a >> 32) * (b & low) + (((a & low) * (b & low)) >> 32);
  const uint64_t second = (a & low) * (b >> 32) + (first & low);
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
#endif
}

namespace native {

// Groups of bytes. Without vector registers the compiler splits the operators, but cannot pass a group by value.

constexpr size_t group_bytes = 16;
using Group = uint8_t __attribute__((vector_size(group_bytes)));

DZ_HELPER uint32_t high_bits(const Group& bytes) {
#ifdef __SSE2__
  using Chars = char __attribute__((vector_size(group_bytes)));
  return static_cast<uint32_t>(__builtin_ia32_pmovmskb128(Chars(bytes)));
#else
  const auto gather = [](uint64_t word) { return (word & 0x8080808080808080) * 0x0002040810204081 >> 56; };
  const auto words = load<Array<uint64_t, 2>>(&bytes);
  return static_cast<uint32_t>(gather(words.items[0]) | gather(words.items[1]) << 8);
#endif
}

DZ_KERNEL uint32_t bytes_equal_to(const uint8_t* group, uint8_t byte) {
  Group bytes;
  __builtin_memcpy(&bytes, group, group_bytes);
  return high_bits(Group(bytes == byte));
}

DZ_KERNEL uint32_t bytes_with_high_bit(const uint8_t* group) {
  Group bytes;
  __builtin_memcpy(&bytes, group, group_bytes);
  return high_bits(bytes);
}

// It stores the whole group, since a load that soon follows a narrower store must wait for the cache.
DZ_KERNEL void set_group_byte(uint8_t* group, size_t i, uint8_t byte) {
  const auto chosen = Group(Group{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} == static_cast<uint8_t>(i));
  Group bytes;
  __builtin_memcpy(&bytes, group, group_bytes);
  store(group, (bytes & ~chosen) | (chosen & byte));
}

DZ_KERNEL void exchange_bytes(uint8_t* a, uint8_t* b, size_t size) {
  size_t at = 0;
  const auto exchange = [&](auto held) {
    held = load<decltype(held)>(a + at);
    store(a + at, load<decltype(held)>(b + at));
    store(b + at, held);
    at += sizeof held;
  };
  while (at + 16 <= size) exchange(Array<uint64_t, 2>{});
  if ((size & 8) != 0) exchange(uint64_t{});
  if ((size & 4) != 0) exchange(uint32_t{});
  if ((size & 2) != 0) exchange(uint16_t{});
  if ((size & 1) != 0) exchange(uint8_t{});
}

// Text. A branch on its length is hard to predict, so four words that may overlap serve for any from 4 to 16 bytes.

DZ_KERNEL void copy_text(uint8_t* target, Str text) {
  const size_t n = text.len;
  if (n > 32) {
    __builtin_memcpy(target, text.ptr, n);
  } else if (n > 16) {
    __builtin_memcpy(target, text.ptr, 16);
    __builtin_memcpy(target + n - 16, text.ptr + n - 16, 16);
  } else if (n >= 4) {
    const size_t inner = n / 8 * 4;
    const auto copy_word = [&](size_t at) { store(target + at, load<uint32_t>(text.ptr + at)); };
    copy_word(0);
    copy_word(inner);
    copy_word(n - 4 - inner);
    copy_word(n - 4);
  } else if (n > 0) {
    target[0] = text.ptr[0];
    target[n / 2] = text.ptr[n / 2];
    target[n - 1] = text.ptr[n - 1];
  }
}

DZ_KERNEL void pack_text(uint64_t* words, Str text) {
  const size_t n = text.len;
  uint64_t first = 0;
  uint64_t second = 0;
  if (n >= 4) {
    const auto word = [&](size_t at) -> uint64_t { return load<uint32_t>(text.ptr + at); };
    const size_t middle = number::min(n - 4, 4);
    first = word(0) | word(middle) << 8 * middle;
    const size_t beyond = n - 4 - middle;  // the bytes after the first eight
    second = (word(beyond) | word(n - 4) << 32) >> 8 * (7 - beyond) >> 8;
  } else if (n > 0) {
    const auto byte = [&](size_t at) { return uint64_t{text.ptr[at]} << 8 * at; };
    first = byte(0) | byte(n / 2) | byte(n - 1);
  }
  words[0] = first;
  words[1] = second;
}

// Whole words are stored, so that a move or a comparison can read them back at once.
DZ_KERNEL void append_packed(uint64_t* words, size_t length, Str text) {
  uint64_t added[2];
  pack_text(added, text);
  const size_t shift = 8 * length % 64;
  const uint64_t low = added[0] << shift;
  const uint64_t high = added[1] << shift | added[0] >> (63 - shift) >> 1;
  words[0] |= length < 8 ? low : 0;
  words[1] |= length < 8 ? high : low;
}

DZ_KERNEL int32_t compare_text(Str a, Str b) {
  const size_t common = number::min(a.len, b.len);
  const int order = common == 0 ? 0 : __builtin_memcmp(a.ptr, b.ptr, common);
  return order != 0 ? order : compare(a.len, b.len);
}

// Hashes

DZ_KERNEL uint64_t folded_product(uint64_t a, uint64_t b) {
#ifdef __SIZEOF_INT128__
  const __uint128_t product = static_cast<__uint128_t>(a) * b;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
#else
  return (a * b) ^ number::multiply_high(a, b);
#endif
}

// Mixes sixteen bytes into `state`. The constants are digits of pi.
DZ_HELPER uint64_t absorb(uint64_t state, uint64_t first, uint64_t second) {
  return folded_product(first ^ 0x243F6A8885A308D3, second ^ state ^ 0x13198A2E03707344);
}

DZ_KERNEL uint64_t hash_packed(const uint64_t* words, size_t length) {
  return absorb(0, absorb(0, words[0], words[1]), length);
}

}  // namespace native
}  // namespace dz
#endif

#endif
