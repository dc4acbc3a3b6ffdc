#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>
#include <utility>

#include "cyclegc/ref.hpp"

namespace cyclegc {

/// Says how a 64-bit word holds an object. `null` is a word that holds none. `encode(const
/// Object*)` never sees a null pointer, and may be a template or overloaded to put the type in the
/// tag. codecs.hpp has two codecs, which also show the optional `box`, `holds` and `unbox`.
template <class Codec>
concept TagCodec = requires(std::uint64_t word) {
  { Codec::null } -> std::convertible_to<std::uint64_t>;
  { Codec::is_object(word) } -> std::same_as<bool>;
  { Codec::decode(word) } -> std::same_as<Object*>;
};

/// One word that is either a counted reference or plain bits, such as a number. It is to a host's
/// value type what `Ref` is to a pointer.
template <class Codec>
class Tagged {
  static_assert(TagCodec<Codec>,
                "cyclegc: a codec needs a constant `null` and static functions `is_object(word)`, "
                "`encode(const Object*)` and `decode(word)`.");

 public:
  constexpr Tagged() noexcept = default;
  constexpr Tagged(std::nullptr_t) noexcept {}

  /// A value that the codec can box, such as a `double`.
  template <class Value>
    requires(!std::is_pointer_v<Value> && requires(Value value) { Codec::box(value); })
  constexpr Tagged(Value value) noexcept(noexcept(Codec::box(value))) : word_(Codec::box(value)) {}

  /// Retains an object known to be alive, such as `this`.
  template <std::derived_from<Object> T>
  explicit Tagged(const T* object) noexcept : word_(encode(object)) {
    if (object != nullptr) retain(*object);
  }

  template <class T>
  Tagged(const Ref<T>& ref) noexcept : Tagged(target_of(ref)) {}

  template <class T>
  Tagged(Ref<T>&& ref) noexcept : word_(encode(target_of(ref))) {
    if (ref) note_move(*ref.object());
    ValueTraits<Ref<T>>::forget(ref);
  }

  Tagged(const Tagged& other) noexcept : word_(retained(other.word_)) {}
  Tagged(Tagged&& other) noexcept : word_(other.detach()) {}
  ~Tagged() { drop(word_); }

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): retains before it releases
  Tagged& operator=(const Tagged& other) noexcept {
    replace(retained(other.word_));
    return *this;
  }
  Tagged& operator=(Tagged&& other) noexcept {
    replace(other.detach());
    return *this;
  }
  // By way of a temporary, a copy would be noted as if it had moved.
  template <class T>
  Tagged& operator=(const Ref<T>& ref) noexcept {
    replace(retained(encode(target_of(ref))));
    return *this;
  }
  template <class T>
  Tagged& operator=(Ref<T>&& ref) noexcept {
    *this = Tagged{std::move(ref)};
    return *this;
  }

  /// Any word. If it holds an object, that must be alive, and is retained.
  [[nodiscard]] static Tagged from_word(std::uint64_t word) noexcept {
    return Tagged{Owned{}, retained(word)};
  }
  /// Takes over a word that came from `detach`.
  [[nodiscard]] static Tagged adopt(std::uint64_t word) noexcept {
    return Tagged{Owned{}, noted(word)};
  }
  /// Gives up the word without dropping its reference; the caller must `adopt` or `release` it.
  [[nodiscard]] std::uint64_t detach() noexcept { return noted(std::exchange(word_, Codec::null)); }

  void reset() noexcept { replace(Codec::null); }

  void swap(Tagged& other) noexcept { word_ = noted(std::exchange(other.word_, noted(word_))); }
  friend void swap(Tagged& left, Tagged& right) noexcept { left.swap(right); }

  [[nodiscard]] std::uint64_t word() const noexcept { return word_; }
  [[nodiscard]] bool is_null() const noexcept { return word_ == Codec::null; }
  [[nodiscard]] bool is_object() const noexcept { return Codec::is_object(word_); }

  /// Whether it holds a boxed `Value`.
  template <class Value>
  [[nodiscard]] bool is() const noexcept {
    return Codec::holds(word_, std::type_identity<Value>{});
  }
  /// The boxed `Value`, which it must hold.
  template <class Value>
  [[nodiscard]] Value as() const noexcept {
    return Codec::unbox(word_, std::type_identity<Value>{});
  }

  /// The object, borrowed, or null if it holds none. As with `static_cast`, it must be a `T`.
  template <class T = Object>
  [[nodiscard]] T* get() const noexcept {
    return is_object() ? std::addressof(object<T>()) : nullptr;
  }
  /// The object, borrowed. It must hold a `T`.
  template <class T = Object>
  [[nodiscard]] T& object() const noexcept {
    return detail::get_value<T>(*Codec::decode(word_));
  }
  /// Like `get`, but counted. The rvalue form moves the reference.
  template <class T = Object>
  [[nodiscard]] Ref<T> ref() const& noexcept {
    return Ref<T>::from_object(get());
  }
  template <class T = Object>
  [[nodiscard]] Ref<T> ref() && noexcept {
    T* const target = get<T>();
    word_ = Codec::null;
    return Ref<T>::adopt(target);
  }

  /// Compares words: objects by identity, and doubles by their bits.
  friend bool operator==(const Tagged& left, const Tagged& right) noexcept {
    return left.word_ == right.word_;
  }

 private:
  friend struct ValueTraits<Tagged>;

  struct Owned {};
  Tagged(Owned /*tag*/, std::uint64_t word) noexcept : word_(word) {}

  // A codec with one plain `encode` has no use for the static type, which may then be incomplete.
  template <class T>
  static auto target_of(const Ref<T>& ref) noexcept {
    if constexpr (!requires { &Codec::encode; } && requires { requires detail::IsObject<T>; }) {
      return static_cast<const T*>(ref.get());
    } else {
      return ref.object();
    }
  }

  template <class T>
  static std::uint64_t encode(const T* object) noexcept {
    return object != nullptr ? Codec::encode(object) : Codec::null;
  }

  [[gnu::always_inline]] static std::uint64_t retained(std::uint64_t word) noexcept {
    if (Codec::is_object(word)) retain(*Codec::decode(word));
    return word;
  }
  [[gnu::always_inline]] static std::uint64_t noted(std::uint64_t word) noexcept {
    if (Codec::is_object(word)) note_move(*Codec::decode(word));
    return word;
  }
  [[gnu::always_inline]] static void drop(std::uint64_t word) noexcept {
    if (Codec::is_object(word)) release(*Codec::decode(word));
  }

  // The slot is updated first because the release may run code that reads it.
  [[gnu::always_inline]] void replace(std::uint64_t word) noexcept {
    drop(std::exchange(word_, word));
  }

  // Mutable because the collector clears dead slots even where they are keys of a set or map.
  mutable std::uint64_t word_ = Codec::null;
};

template <class Codec>
struct ValueTraits<Tagged<Codec>> {
  static constexpr bool notes_moves = true;
  static constexpr bool relocatable = true;
  static Object* target(const Tagged<Codec>& value) noexcept { return value.get(); }
  static void forget(Tagged<Codec>& value) noexcept { value.word_ = Codec::null; }
};

}  // namespace cyclegc

/// Hashes the word.
template <class Codec>
struct std::hash<cyclegc::Tagged<Codec>> {
  std::size_t operator()(const cyclegc::Tagged<Codec>& value) const noexcept {
    return std::hash<std::uint64_t>{}(value.word());
  }
};
