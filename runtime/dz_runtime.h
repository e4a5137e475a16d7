// The Dazzle runtime: the layouts of built-in types, checked access and arithmetic, and panics.
// Every generated unit reads this file, so it includes nothing and keeps its templates small.
#ifndef DZ_RUNTIME_H
#define DZ_RUNTIME_H

using int8_t = __INT8_TYPE__;
using int16_t = __INT16_TYPE__;
using int32_t = __INT32_TYPE__;
using int64_t = __INT64_TYPE__;
using uint8_t = __UINT8_TYPE__;
using uint16_t = __UINT16_TYPE__;
using uint32_t = __UINT32_TYPE__;
using uint64_t = __UINT64_TYPE__;
using size_t = __SIZE_TYPE__;
using ptrdiff_t = __PTRDIFF_TYPE__;

// A helper costs no call in any mode, and a debugger steps over it.
#ifdef __clang__
#define DZ_HELPER __attribute__((always_inline, nodebug)) inline
#else
#define DZ_HELPER __attribute__((always_inline, artificial)) inline
#endif

// `#[inline]`
#ifdef __OPTIMIZE__
#define DZ_INLINE __attribute__((always_inline)) inline
#else
#define DZ_INLINE inline
#endif

#define DZ_EXPORT __attribute__((visibility("default")))
#define DZ_QUOTED(text) #text
#define DZ_QUOTED_VALUE(macro) DZ_QUOTED(macro)
#define DZ_C_SYMBOL(name) __asm__(DZ_QUOTED_VALUE(__USER_LABEL_PREFIX__) #name)
#define DZ_COLD __attribute__((cold, noinline))
#define DZ_NOINLINE __attribute__((noinline))
#define DZ_ALIGNED(bytes) __attribute__((aligned(bytes)))

// A function that has no Dazzle source, such as a move constructor.
#ifdef __clang__
#define DZ_SOURCELESS __attribute__((nodebug))
#else
#define DZ_SOURCELESS
#endif
#define DZ_GLUE DZ_SOURCELESS inline

// Unlike `thread_local`, it promises that there is no initialiser to call before an access.
#ifdef DZ_NO_THREADS
#define DZ_THREAD_LOCAL
#else
#define DZ_THREAD_LOCAL __thread
#endif

// Generated code stands between DZ_BEGIN_CODE and DZ_END_CODE. These warnings judge the Dazzle program rather than its
// translation: an unused value, a comparison that always holds, arithmetic that wraps, an index that will panic.
#define DZ_PRAGMA(text) _Pragma(#text)
#define DZ_IGNORE(warning) DZ_PRAGMA(GCC diagnostic ignored warning)
// clang-format off
#ifdef __clang__
#define DZ_IGNORE_OWN_WARNINGS                                                                                   \
  DZ_IGNORE("-Wunknown-warning-option") DZ_IGNORE("-Wself-assign") DZ_IGNORE("-Wself-assign-field")              \
  DZ_IGNORE("-Winteger-overflow") DZ_IGNORE("-Wconstant-conversion") DZ_IGNORE("-Wnull-dereference")             \
  DZ_IGNORE("-Wbitwise-instead-of-logical") DZ_IGNORE("-Wreturn-stack-address") DZ_IGNORE("-Wxor-used-as-pow")   \
  DZ_IGNORE("-Wparentheses-equality") DZ_IGNORE("-Wfor-loop-analysis") DZ_IGNORE("-Wliteral-range")
#else
#define DZ_IGNORE_OWN_WARNINGS                                                                                   \
  DZ_IGNORE("-Wpragmas") DZ_IGNORE("-Woverflow") DZ_IGNORE("-Wdiv-by-zero") DZ_IGNORE("-Waddress")               \
  DZ_IGNORE("-Wbool-compare") DZ_IGNORE("-Wreturn-local-addr") DZ_IGNORE("-Wnonnull-compare")
#endif
#define DZ_BEGIN_CODE                                                                                            \
  DZ_PRAGMA(GCC diagnostic push) DZ_IGNORE_OWN_WARNINGS                                                          \
  DZ_IGNORE("-Wunused-variable") DZ_IGNORE("-Wunused-parameter") DZ_IGNORE("-Wunused-but-set-variable")          \
  DZ_IGNORE("-Wunused-but-set-parameter") DZ_IGNORE("-Wtype-limits") DZ_IGNORE("-Wtautological-compare")         \
  DZ_IGNORE("-Winfinite-recursion") DZ_IGNORE("-Warray-bounds") DZ_IGNORE("-Wdangling-pointer")                  \
  DZ_IGNORE("-Winvalid-offsetof") DZ_IGNORE("-Wdeprecated-declarations") DZ_IGNORE("-Wunused-result")           \
  DZ_IGNORE("-Wnonnull") DZ_IGNORE("-Wmissing-field-initializers") DZ_IGNORE("-Wswitch")
// clang-format on
#define DZ_END_CODE DZ_PRAGMA(GCC diagnostic pop)

namespace dz {
struct Raw;  // storage that holds no value
}  // namespace dz

// Placement new, without <new>.
DZ_HELPER void* operator new(size_t, dz::Raw* at) { return at; }

namespace dz {

// Access

template <class T>
DZ_HELPER constexpr T&& move(T& value) {
  return static_cast<T&&>(value);
}
template <class T>
DZ_HELPER constexpr void* addr(const T& value) {
  return const_cast<T*>(&value);
}
template <class T>
DZ_HELPER constexpr T* cast(const void* address) {
  return static_cast<T*>(const_cast<void*>(address));
}
template <class T>
DZ_HELPER T& obj(const void* address) {
  return *cast<T>(address);
}
template <class Base>
DZ_HELPER Base& as_base(Base& derived) {
  return derived;
}
template <class Base>
DZ_HELPER const Base& as_base(const Base& derived) {
  return derived;
}
DZ_HELPER Raw* raw_at(const void* address) { return cast<Raw>(address); }

// Layouts

// `&str`, and `^str`, whose `ptr` may be null.
struct Str {
  const uint8_t* ptr;
  size_t len;
};
#define DZ_TEXT(literal) (::dz::Str{reinterpret_cast<const uint8_t*>(literal), sizeof(literal) - 1})

// `&[]T` is `Slice<const T>`, and `&mut []T` is `Slice<T>`.
template <class T>
struct Slice {
  T* ptr;
  size_t len;
};

template <class T, size_t N>
struct Array {
  T items[N];
};
template <class T>
struct Array<T, 0> {
  static constexpr T* items = nullptr;
};

template <class T>
struct Range {
  T from;
  T to;
  bool inclusive;
};

// `T?`, for a trivially copyable `T`. A fallible function returns one too, and stores its error through a pointer.
template <class T>
struct Optional {
  T value;
  bool has;
};

// What a move leaves behind owns nothing, and need not be dropped, unless it is or holds an imported class.
template <class T, class = void>
inline constexpr bool ends_husks = false;
template <class T>
inline constexpr bool ends_husks<T, typename T::dz_holds_class> = true;
template <class T, size_t N>
inline constexpr bool ends_husks<Array<T, N>> = ends_husks<T>;

// Leaves the place raw.
template <class T>
DZ_HELPER T move_out(T& place) {
  if constexpr (ends_husks<T>) {
    T value(dz::move(place));
    place.T::~T();
    return value;
  } else {
    return dz::move(place);
  }
}

// `T?`, for any other `T`. It also holds a temporary that is made on only some paths, or dies before its block ends.
template <class T>
struct Maybe {
  union {
    T value;
  };
  bool has;

  DZ_HELPER Maybe() : has(false) {}
  DZ_HELPER explicit Maybe(T&& payload) : value(dz::move(payload)), has(true) {}
  DZ_GLUE Maybe(Maybe&& other) : has(other.has) {
    if (has) new (raw_at(&value)) T(dz::move(other.value));
    if constexpr (ends_husks<T>) other.reset();
    other.has = false;
  }
  DZ_GLUE Maybe(const Maybe& other) : has(other.has) {
    if (has) new (raw_at(&value)) T(other.value);
  }
  DZ_HELPER ~Maybe() { reset(); }

  DZ_HELPER Raw* fill() {
    has = true;
    return raw_at(&value);
  }
  DZ_HELPER T take() {
    has = false;
    return dz::move_out(value);
  }
  DZ_HELPER void reset() {
    if (!has) return;
    has = false;
    value.T::~T();
  }
};

template <class T>
inline constexpr bool ends_husks<Maybe<T>> = ends_husks<T>;

// A reference or pointer to a trait. `Table` is the trait's struct of function pointers.
template <class Table>
struct Object {
  void* object;
  const Table* table;
};

template <class Super, class Table>
DZ_HELPER Object<Super> upcast(Object<Table> from, const Super* Table::* super) {
  return {from.object, from.object == nullptr ? nullptr : from.table->*super};
}

// An `Allocator` is one word: its first field points at its table.
template <class Table>
DZ_HELPER const Table* table_of(void* object) {
  return static_cast<const Table*>(obj<const void*>(object));
}

// `fn`
template <class Signature>
using Fn = Signature*;

// `view fn`. `captures` points at the addresses of the captured variables.
template <class Result, class... Parameters>
struct Closure {
  Result (*code)(void* captures, Parameters...);
  void* captures;

  DZ_GLUE static Result call_function(void* function, Parameters... arguments) {
    return reinterpret_cast<Result (*)(Parameters...)>(function)(dz::move(arguments)...);
  }
  DZ_HELPER static Closure of(Result (*function)(Parameters...)) {
    return {&call_function, reinterpret_cast<void*>(function)};
  }
};

template <class T>
DZ_HELPER T& captured(void* captures, size_t index) {
  return obj<T>(cast<void*>(captures)[index]);
}

struct SourceLocation {
  const char* file;
  const char* function;
  uint32_t line;
  uint32_t column;
};

struct Error {
  uint32_t code;
  uint32_t m_serial;  // tells whether the slot that holds the text has been reused
  Str message;
  const SourceLocation* location;
};

// Panics

// What the standard library does around a panic's report. Either may be null.
extern void (*before_panic_report)();
extern void (*after_panic_report)(Str message, SourceLocation at);

// Flushes standard output, reports on standard error and aborts.
[[noreturn]] DZ_COLD void dz_panic(Str message, SourceLocation at);
[[noreturn]] DZ_COLD void panic_at(const char* message, const char* file, uint32_t line);
[[noreturn]] DZ_COLD void panic_bounds(uint64_t index, bool is_signed, size_t length, const char* file, uint32_t line);
[[noreturn]] DZ_COLD void panic_list_bounds(size_t index, size_t length, const char* file, uint32_t line);
[[noreturn]] DZ_COLD void panic_cut(size_t from, size_t to, size_t length, const char* file, uint32_t line);
[[noreturn]] DZ_COLD void panic_failure(const Error& error, const char* file, uint32_t line);  // `or unreachable`
[[noreturn]] DZ_COLD void panic_static_cycle(const char* name, const char* file, uint32_t line);

// `unreachable` inside `unsafe`.
[[noreturn]] DZ_HELPER void assume_unreachable([[maybe_unused]] const char* file, [[maybe_unused]] uint32_t line) {
#ifdef __OPTIMIZE__
  __builtin_unreachable();
#else
  panic_at("reached `unreachable`", file, line);
#endif
}

// Checked access. A negative index converts to one past any length.

template <class T, class I>
DZ_HELPER T& index(Slice<T> slice, I i, const char* file, uint32_t line) {
  if (static_cast<uint64_t>(i) >= slice.len) panic_bounds(i, I(-1) < I(1), slice.len, file, line);
  return slice.ptr[i];
}
template <class T, size_t N, class I>
DZ_HELPER T& index(const Array<T, N>& array, I i, const char* file, uint32_t line) {
  if (N == 0 || static_cast<uint64_t>(i) > N - 1) panic_bounds(i, I(-1) < I(1), N, file, line);
  return const_cast<T&>(array.items[i]);
}
template <class List>
DZ_HELPER auto element(const List& list, size_t i, const char* file, uint32_t line) -> decltype(*list.m_data) {
  if (i >= list.m_len) panic_list_bounds(i, list.m_len, file, line);
  return list.m_data[i];
}
template <class T>
DZ_HELPER Slice<T> cut(Slice<T> slice, size_t from, size_t to, const char* file, uint32_t line) {
  if (from > to || to > slice.len) panic_cut(from, to, slice.len, file, line);
  return {slice.ptr + from, to - from};
}
// The end of `..=last`. It stays out of range where adding one would wrap.
DZ_HELPER size_t after(size_t last) { return last + 1 == 0 ? last : last + 1; }
template <class Function>
DZ_HELPER Function callable(Function function, const char* file, uint32_t line) {
  if (function == nullptr) panic_at("call of a null function pointer", file, line);
  return function;
}

// An empty `&[]T` or `&str` may have a null `ptr`, which in a `^[]T` or `^str` would mean that it is absent.
template <class View>
DZ_HELPER View present(View view) {
  if (view.ptr == nullptr) view.ptr = reinterpret_cast<decltype(view.ptr)>(size_t{4096});
  return view;
}
template <class T>
DZ_HELPER Slice<const T> read_only(Slice<T> slice) {
  return {slice.ptr, slice.len};
}

// Text

DZ_HELPER bool equal(Str a, Str b) {
  return a.len == b.len && (a.len == 0 || __builtin_memcmp(a.ptr, b.ptr, a.len) == 0);
}
DZ_HELPER Str measure(const char* text) { return {cast<uint8_t>(text), __builtin_strlen(text)}; }
DZ_HELPER Slice<const uint8_t> bytes_of(Str text) { return {text.ptr, text.len}; }
DZ_HELPER Str text_of(Slice<const uint8_t> bytes) { return {bytes.ptr, bytes.len}; }

// For a long `switch` on text. `labels` are joined in sorted order, and each ends where `ends` says. Gives the index of
// the one that equals `subject`, or their count.
size_t find_text(Str subject, Str labels, const uint32_t* ends, size_t count);

// Arithmetic

template <class T>
DZ_HELPER T divide(T a, T b, const char* file, uint32_t line) {
  if (b == 0) panic_at("division by zero", file, line);
  return static_cast<T>(T(-1) < T(1) && b == T(-1) ? 0 - a : a / b);
}
template <class T>
DZ_HELPER T remainder(T a, T b, const char* file, uint32_t line) {
  if (b == 0) panic_at("remainder of a division by zero", file, line);
  return static_cast<T>(T(-1) < T(1) && b == T(-1) ? 0 : a % b);
}
template <class T>
DZ_HELPER T shift_left(T a, uint64_t count) {
  return static_cast<T>(static_cast<uint64_t>(a) << (count % (8 * sizeof(T))));
}
template <class T>
DZ_HELPER T shift_right(T a, uint64_t count) {
  return static_cast<T>(a >> (count % (8 * sizeof(T))));
}
// Two types, since a literal is an `int` even where `int32_t` is a `long`.
template <class Left, class Right>
DZ_HELPER int8_t compare(Left a, Right b) {
  return static_cast<int8_t>(a < b ? -1 : b < a ? 1 : 0);
}
// The limits are compared as powers of two, which every float type holds exactly.
template <class T, class Float>
DZ_HELPER T to_integer(Float value) {
  constexpr bool is_signed = T(-1) < T(1);
  constexpr T greatest = static_cast<T>(~uint64_t{0} >> (64 - 8 * sizeof(T) + is_signed));
  constexpr T least = static_cast<T>(~greatest);
  constexpr Float past_greatest = static_cast<Float>(greatest / 2 + 1) * 2;
  if constexpr (is_signed) {
    const Float magnitude = sizeof(Float) == 4 ? __builtin_fabsf(value) : __builtin_fabs(value);
    if (__builtin_expect(magnitude < past_greatest, 1)) return static_cast<T>(value);
  }
  if (value > static_cast<Float>(least)) return value < past_greatest ? static_cast<T>(value) : greatest;
  return value <= static_cast<Float>(least) ? least : 0;
}
DZ_HELPER char32_t to_char(uint64_t value) {
  return value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF) ? 0xFFFD : static_cast<char32_t>(value);
}

// Building, replacing and dropping values

// Selects the constructor that takes a value for each field.
struct Fields {};
// Selects among constructors that C++ could not tell apart.
template <unsigned N>
struct Overload {};

template <class T>
DZ_HELPER void destroy(T& place) {
  if constexpr (__is_class(T)) place.~T();
}
// The entry of a trait's table by which a handle drops its value. It is null if there is nothing to do.
template <class T>
DZ_GLUE void destroy_at(void* place) {
  dz::destroy(obj<T>(place));
}

template <class Table>
DZ_HELPER void drop_object(Object<Table> value) {
  if (value.table->dz_drop != nullptr) value.table->dz_drop(value.object);
}

template <class T>
DZ_HELPER void relocate(T& to, T& from) {
  __builtin_memcpy(static_cast<void*>(&to), &from, sizeof(T));
}

// A value on its way somewhere, that is moved from and never dropped, so that the program's `drop` sees no husk of it.
template <class T, bool EndsAsHusk = true>
union Fresh {
  T value;
  DZ_HELPER ~Fresh() {
    if constexpr (EndsAsHusk && ends_husks<T>) value.T::~T();
  }
};

// Builds `place` again from `source`. If it is the base of a derived struct it stays that struct's.
template <bool DropsFirst, class T, class Source>
DZ_GLUE void rebuild(T& place, Source&& source) {
  if (&place == &source) return;
  [[maybe_unused]] void* table;
  if constexpr (__is_polymorphic(T)) __builtin_memcpy(&table, addr(place), sizeof table);
  if constexpr (DropsFirst || ends_husks<T>) place.T::~T();
  new (raw_at(&place)) T(static_cast<Source&&>(source));
  if constexpr (__is_polymorphic(T)) __builtin_memcpy(addr(place), &table, sizeof table);
}

template <class T>
DZ_HELPER void assign(T& place, T&& value) {
  dz::rebuild<true>(place, dz::move(value));
}

// `place = source.clone()`, where neither can own the other.
template <class T>
DZ_HELPER void assign_clone(T& place, const T& source) {
  dz::rebuild<true>(place, source);
}

// The same where one might.
template <class T>
DZ_HELPER void assign_clone_first(T& place, const T& source) {
  if (&place != &source) dz::assign(place, T(source));
}

// The same three, where the program's own `drop` or `clone` runs and could look at the place. It then finds it whole.
template <class T>
DZ_GLUE void assign_exposed(T& place, T&& value) {
  if (&place == &value) return;
  Fresh<T, false> old{dz::move(place)};
  dz::rebuild<false>(place, dz::move(value));
  old.value.T::~T();
}

template <class T>
DZ_GLUE void assign_exposed_clone(T& place, const T& source) {
  if (&place == &source) return;
  Fresh<T, false> old{dz::move(place)};
  old.value.T::~T();
  Fresh<T> copy{T(source)};
  dz::rebuild<false>(place, dz::move(copy.value));
}

template <class T>
DZ_GLUE void assign_exposed_clone_first(T& place, const T& source) {
  if (&place != &source) dz::assign_exposed(place, Fresh<T>{T(source)}.value);
}

// A large static is built part by part where it will stay, since it may be larger than the stack.
template <class Items, class T>
DZ_GLUE void fill(Items& array, T (*make)()) {
  for (T& item : array.items) new (raw_at(&item)) T(make());
}

template <class T>
DZ_HELPER void fill(T& place) {
  __builtin_memset(addr(place), 0, sizeof(T));
}

// An array of plain data needs no copy.
template <class Items, class T>
DZ_GLUE Items filled_in_place(T (*make)()) {
  Items array;
  dz::fill(array, make);
  return array;
}
template <class Items, class T>
DZ_GLUE Items filled(T (*make)()) {
  if constexpr (__is_trivially_constructible(Items)) {
    return filled_in_place<Items>(make);
  } else {
    Maybe<Items> array;
    dz::fill(array.value, make);
    return array.take();
  }
}

// C leaves these undefined for a null pointer even when `size` is 0.
DZ_HELPER void copy_bytes(void* to, const void* from, size_t size) {
  if (size != 0) __builtin_memcpy(to, from, size);
}
DZ_HELPER void move_bytes(void* to, const void* from, size_t size) {
  if (size != 0) __builtin_memmove(to, from, size);
}

template <class T>
DZ_HELPER T blackbox(T value) {
  __asm__ volatile("" : : "r"(&value) : "memory");
  return dz::move(value);
}

template <class Action>
struct Defer {
  Action action;
  DZ_HELPER ~Defer() { action(); }
};
template <class Action>
Defer(Action) -> Defer<Action>;

// Lets one thread at a time build something, until it is built.
struct Latch {
  const void* holder;
  bool is_open;

  // True if the caller must build it, and then call `release`. A thread that holds the latch gets it again.
  DZ_HELPER bool claim() { return !__atomic_load_n(&is_open, __ATOMIC_ACQUIRE) && wait(); }
  DZ_COLD bool wait();
  DZ_COLD void release(bool is_built);
};

// A constant that needs code and is viewed in place. It is never dropped.
template <class T>
struct Lasting {
  alignas(T) unsigned char bytes[sizeof(T)];
  Latch latch;

  DZ_HELPER void keep(T*) { latch.release(true); }
  DZ_HELPER T& get() { return obj<T>(bytes); }
};

// A static that needs code. It has no constructor or destructor, so that it needs no global one either.
// If the program's own `drop` runs with it, and so could look at it, it `IsExposed` and is moved aside to be dropped.
template <class T, bool IsExposed>
struct Static {
  enum class State : uint8_t { unbuilt, building, ready, dropping, dropped };
  using Build = void (*)(T* place, bool is_reset);

  alignas(T) unsigned char bytes[IsExposed ? 2 : 1][sizeof(T)];
  State state;

  DZ_HELPER T* get(Build build, const char* name, const char* file, uint32_t line) {
    if (state != State::ready) prepare(build, name, file, line);
    return cast<T>(bytes);
  }
  DZ_COLD void prepare(Build build, const char* name, const char* file, uint32_t line) {
    if (state == State::dropping) return;
    if (state == State::building) panic_static_cycle(name, file, line);
    const bool is_reset = state == State::dropped;
    state = State::building;
    build(cast<T>(bytes), is_reset);
    state = State::ready;
  }
  DZ_GLUE void drop() {
    if (state != State::ready) return;
    state = State::dropping;
    if constexpr (IsExposed) new (raw_at(bytes[1])) T(dz::move(obj<T>(bytes)));
    dz::destroy(obj<T>(bytes[IsExposed ? 1 : 0]));
    state = State::dropped;
  }
};

// One that any thread may be the first to use.
template <class T, bool IsExposed>
struct SharedStatic {
  using Inner = Static<T, IsExposed>;

  Inner inner;
  Latch latch;

  DZ_HELPER T* get(typename Inner::Build build, const char* name, const char* file, uint32_t line) {
    if (latch.claim()) {
      inner.get(build, name, file, line);
      latch.release(inner.state == Inner::State::ready);
    }
    return cast<T>(inner.bytes);
  }
  DZ_GLUE void drop() {
    latch.is_open = false;
    inner.drop();
  }
};

// Defined by the program.
extern const bool is_concurrent;  // it has a parallel loop, a `join!` or a `spawn!`
void drop_statics();
void drop_thread_statics();  // only those that are `#[thread_local]`

// Imported code

template <class T>
struct Unqualified {
  using Type = T;
};
template <class T>
struct Unqualified<T&> : Unqualified<T> {};
template <class T>
struct Unqualified<const T> : Unqualified<T> {};
// These two name types that could not otherwise stand in an expression.
template <class T>
using Bare = typename Unqualified<T>::Type;
template <class T, size_t N>
using CArray = T[N];

// Between a header's type and the one that generated code has for it, such as `char*` and `int8_t*`.
template <class To, class From>
DZ_HELPER To convert(From value) {
  return (To)value;
}
template <class To, class Result, class... Parameters>
DZ_HELPER To convert(Result (*function)(Parameters...)) {
  return reinterpret_cast<To>(reinterpret_cast<void (*)()>(function));
}
template <class To, class From>
DZ_HELPER To& member_as(const From& member) {
  return obj<To>(&member);
}

template <class T>
DZ_HELPER T zeroed() {
  return __builtin_bit_cast(T, Array<uint8_t, sizeof(T)>{});
}
// `{}` refuses a member whose default constructor is `explicit`, and `()` one that is `const`.
template <class T>
DZ_HELPER T made() {
  if constexpr (__is_constructible(T)) {
    return T();
  } else {
    return T{};
  }
}
// A constructor of plain data may leave fields as it finds them.
template <class T>
DZ_HELPER T made_over_zeros() {
  T value = zeroed<T>();
  if constexpr (__is_constructible(T)) {
    new (raw_at(&value)) T();
  } else {
    new (raw_at(&value)) T{};
  }
  return value;
}

}  // namespace dz

#endif
