#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <variant>

#include "objects/value.hpp"

namespace lox {

class StringTable;

/// Immutable text, stored in the object's own cell. It has no `trace`, as it can be in no cycle.
class String : public cyclegc::Object {
 public:
  static constexpr Tag tag = Tag::string;

  String(cyclegc::TrailingSpace<char> space, std::string_view head, std::string_view tail);
  ~String();

  [[nodiscard]] std::string_view text() const { return {characters_.data(), characters_.size()}; }
  [[nodiscard]] std::string copy() const { return std::string{text()}; }

 private:
  friend class StringTable;

  Ref<StringTable> table_;  // Null unless it was interned.
  std::size_t hash_;
  cyclegc::Trailing<char> characters_;
};

/// Makes equal strings one object, without keeping any alive. Each string keeps the table alive.
class StringTable : public cyclegc::Object {
 public:
  /// The string whose text is `head` and then `tail`.
  [[nodiscard]] Ref<String> intern(cyclegc::Heap& heap, std::string_view head,
                                   std::string_view tail);
  /// Removes the entry that points to `string`, if it still has one.
  void forget(String& string) noexcept;

 private:
  struct ByText {
    std::size_t operator()(const String* string) const noexcept { return string->hash_; }
    bool operator()(const String* left, const String* right) const noexcept {
      return left->hash_ == right->hash_ && left->text() == right->text();
    }
  };
  using Shard = cyclegc::Map<String*, std::monostate, ByText, ByText>;

  Shard& shard_of(const String& string) { return shards_[string.hash_ % shards_.size()]; }

  // Growing a map is a pause of its own, so there are many small ones.
  std::array<Shard, 251> shards_;
};

}  // namespace lox
