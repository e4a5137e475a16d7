// The bodies of dz_prelude.h: the text of `error(...)`, and the slots that keep it.
#include "support.h"

#include <stdlib.h>

namespace dz {
namespace {

struct ErrorSlot {
  SourceLocation location;  // first, so that an error's `location` leads to its slot
  uint32_t serial;          // never 0, which marks an error that has no slot
  uint8_t text[ErrorText::limit];
};

constexpr uint32_t error_slot_count = 4;

// One thread's slots. A message is a `const &str`, which may outlive its thread, so they are never freed.
struct ErrorSlots {
  ErrorSlot slots[error_slot_count];
  uint32_t errors_made;
  ErrorSlots* older;  // keeps all of them reachable, so that a leak checker passes over them
};

thread_local ErrorSlots* own_slots;

// The first thread to fail allocates nothing.
DZ_COLD ErrorSlots* new_slots(SourceLocation at) {
  static native::Lock lock;
  static ErrorSlots first;
  static ErrorSlots* newest;
  const native::Holding holding(lock);
  ErrorSlots* slots = newest == nullptr ? &first : static_cast<ErrorSlots*>(calloc(1, sizeof first));
  if (slots == nullptr) native::out_of_memory(sizeof first, at);
  slots->older = newest;
  return newest = slots;
}

// The slot that `error` had, if a newer error has taken it.
const ErrorSlot* reused_slot([[maybe_unused]] const Error& error) {
#ifdef NDEBUG
  return nullptr;
#else
  const auto* slot = reinterpret_cast<const ErrorSlot*>(error.location);
  return error.m_serial != 0 && slot->serial != error.m_serial ? slot : nullptr;
#endif
}

// A message that the program assigned lies elsewhere, and cannot be lost.
bool message_is_lost(const Error& error) {
  const ErrorSlot* slot = reused_slot(error);
  return slot != nullptr && error.message.ptr == slot->text;
}

constexpr char stale_error[] = "stale error: only the {} newest errors keep their message and location";

[[noreturn]] DZ_COLD void panic_stale(const char* file, uint32_t line) {
  native::panic_with(stale_error, {file, "", line, 0}, error_slot_count, 0, 0);
}

Str float_text(double value, bool is_f32, Spec spec) {
  return spec.style == '.' ? native::fixed_text(value, spec.precision) : native::shortest_text(value, is_f32);
}

}  // namespace

void ErrorText::add(Str piece) { append_clipped(bytes_, length_, piece); }

void ErrorText::add(int64_t value, Spec spec, uint32_t bits) {
  add_number(native::signed_text(value, bits, static_cast<char32_t>(spec.style)), spec);
}

void ErrorText::add(uint64_t value, Spec spec) {
  add_number(native::unsigned_text(value, static_cast<char32_t>(spec.style)), spec);
}

void ErrorText::add(float value, Spec spec) { add_number(float_text(value, true, spec), spec); }

void ErrorText::add(double value, Spec spec) { add_number(float_text(value, false, spec), spec); }

void ErrorText::add(bool value, Spec spec) { add(value ? "true" : "false", spec); }

void ErrorText::add(char32_t value, Spec spec) { add(native::encode_utf8(value), spec); }

void ErrorText::add(Str value, Spec spec) {
  add(value);
  add_fill(' ', value, spec);
}

void ErrorText::add(const char* value, Spec spec) { add(str_of(value == nullptr ? "null" : value), spec); }

void ErrorText::add(const void* address, Spec spec) {
  add_number(native::address_text(reinterpret_cast<size_t>(address)), spec);
}

Str ErrorText::text() const { return cut_to({bytes_, length_}, limit); }

void ErrorText::add_number(Str number, Spec spec) {
  const char32_t fill = native::number_fill(number, spec.zero);
  const size_t sign = fill == '0' && number.ptr[0] == '-' ? 1 : 0;
  add({number.ptr, sign});
  add_fill(fill, number, spec);
  add({number.ptr + sign, number.len - sign});
}

void ErrorText::add_fill(char32_t fill, Str argument, Spec spec) {
  if (spec.width == 0) return;
  for (size_t n = native::count_chars(argument); n < spec.width && length_ < sizeof bytes_; ++n) {
    bytes_[length_++] = static_cast<uint8_t>(fill);
  }
}

void fail(Error* out, uint32_t code, SourceLocation at, Str text) {
  if (own_slots == nullptr) own_slots = new_slots(at);
  ErrorSlot& slot = own_slots->slots[own_slots->errors_made % error_slot_count];
  slot.serial = own_slots->errors_made++ | uint32_t{1} << 31;
  slot.location = at;
  text = cut_to(text, sizeof slot.text);
  if (text.len != 0) memmove(slot.text, text.ptr, text.len);
  *out = {code, slot.serial, {slot.text, text.len}, &slot.location};
}

const Str& message_of(const Error& error, const char* file, uint32_t line) {
  if (message_is_lost(error)) panic_stale(file, line);
  return error.message;
}

const SourceLocation* location_of(const Error& error, const char* file, uint32_t line) {
  static constexpr SourceLocation nowhere{"", "", 0, 0};
  if (reused_slot(error) != nullptr) panic_stale(file, line);
  return error.location == nullptr ? &nowhere : error.location;
}

int report_failure(const Error& error) {
  native::write_stderr(str_of("error: "));
  native::write_stderr(message_is_lost(error) ? str_of("newer errors have replaced its message") : error.message);
  native::write_stderr(str_of("\n"));
  native::flush_stderr();
  return 1;
}

}  // namespace dz
