// A fixed-size tagged union for tree nodes. It compiles far faster than a std::variant of fifty alternatives.
#pragma once

#include <array>
#include <cassert>
#include <cstddef>
#include <cstring>
#include <optional>
#include <type_traits>

namespace dz {

// Each alternative is a trivially copyable struct with a `static constexpr Kind kind`.
// Alternatives are read by value, so a node stays usable while its store grows.
template <class Kind, size_t Bytes>
class Tagged {
 public:
  Tagged() = default;

  template <class T>
    requires std::is_same_v<decltype(T::kind), const Kind>
  Tagged(const T& alternative) : kind_(T::kind) {  // NOLINT(google-explicit-constructor): an alternative is a node
    static_assert(sizeof(T) <= Bytes && std::is_trivially_copyable_v<T>);
    std::memcpy(payload_.data(), &alternative, sizeof(T));
  }

  Kind kind() const { return kind_; }

  template <class T>
  bool is() const {
    return kind_ == T::kind;
  }

  template <class T>
  T as() const {
    assert(is<T>());
    T alternative;
    std::memcpy(static_cast<void*>(&alternative), payload_.data(), sizeof(T));
    return alternative;
  }

  template <class T>
  std::optional<T> try_as() const {
    if (!is<T>()) return std::nullopt;
    return as<T>();
  }

 private:
  std::array<std::byte, Bytes> payload_{};
  Kind kind_{};
};

}  // namespace dz
