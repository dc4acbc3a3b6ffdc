#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "cyclegc/detail/ephemeron.hpp"
#include "diagnostics/graph/names.hpp"
#include "diagnostics/graph/object_index.hpp"

// Reads one object's references, with where each is kept and what it is called.

namespace cyclegc::detail {

/// One reference from one cell. It is valid during the call that it is given to.
struct ObjectLink {
  /// A `WeakMap` entry has one reference, which its key and its table both show.
  enum class Kind : std::uint8_t { slot, from_key, from_table };
  static constexpr std::size_t none = SIZE_MAX;

  const Object* owner = nullptr;
  const Object* target = nullptr;
  Kind kind = Kind::slot;
  bool guess = false;
  std::uintptr_t slot = 0;  ///< 0 if it is not known, or is a local variable of `trace`.
  std::size_t ordinal = 0;  ///< Its index among the owner's.
  std::string_view names;   ///< Of the fields that it is in, joined by dots.
  /// If it is in a range: that range, and how much of `names` is outside it.
  SlotRange range{};
  std::size_t range_at = none;

  /// Its index in the range, or `none` unless that is contiguous and holds the slot itself.
  [[nodiscard]] std::size_t index() const noexcept {
    const bool within = range_at != none && slot - range.address < range.size * range.stride;
    return within && range.address != 0 ? (slot - range.address) / range.stride : none;
  }
};

/// Whether a field's text tells one element from another, or says `[*]` for all.
enum class Indexes : bool { hidden, shown };

/// The text of `Reference::field`. That of a container's inside is made to follow its owner's.
[[nodiscard]] std::string field_text(const ObjectLink& link, Indexes indexes = Indexes::shown);

/// Calls an object's `trace`, and keeps track of names and ranges.
class LinkReader : public SlotInspector {
 public:
  /// Gives the last range that it reported. Rethrows what `found` threw, once `trace` has returned.
  SlotRange read(const Object& owner);

 protected:
  LinkReader() = default;
  ~LinkReader() = default;

 private:
  virtual void found(const ObjectLink& link) = 0;

  void inspect(Edge edge, const void* slot) noexcept final;
  void enter_field(std::string_view name) noexcept final;
  void leave_field() noexcept final;
  Window open_window(SlotRange range) noexcept final;
  void close_window() noexcept final;

  ObjectLink link_;
  std::uintptr_t caller_frame_ = 0;
  std::exception_ptr failure_;
  // Names are cut to fit, because `trace` cannot fail.
  std::array<char, 256> names_;
  std::array<std::size_t, 16> outer_lengths_;
  std::size_t depth_ = 0;
};

/// Calls `visit(const ObjectLink&)` for each reference in the cell of `owner`, and for each entry
/// that it is the key or the table of. Gives the last range that it reported, or an empty one.
template <class Visit>
SlotRange for_each_link(const Object& owner, const Visit& visit) {
  class Reader final : public LinkReader {
   public:
    explicit Reader(const Visit& action) noexcept : action_(action) {}

   private:
    void found(const ObjectLink& link) override { action_(link); }
    const Visit& action_;
  };
  return Reader{visit}.read(owner);
}

/// Adds a step through a container's inside to `field`, unless that has become too long to read.
void extend_field(std::string& field, const ObjectLink& link, Indexes indexes);

/// Calls `visit(const Object& target, std::string field)` for each reference of `owner`, including
/// those inside its containers.
void for_each_referent(const Object& owner, Indexes indexes, const auto& visit) {
  // Containers may nest to any depth, and a map can be moved into one of its own values.
  std::vector<std::pair<const Object*, std::string>> waiting;
  std::unordered_set<const Object*> entered;
  const auto open = [&](const Object& cell, const std::string& prefix) {
    const auto first = static_cast<std::ptrdiff_t>(waiting.size());
    for_each_link(cell, [&](const ObjectLink& link) {
      extend_field(waiting.emplace_back(link.target, prefix).second, link, indexes);
    });
    std::reverse(waiting.begin() + first, waiting.end());
  };
  open(owner, "");
  while (!waiting.empty()) {
    auto [target, field] = std::move(waiting.back());
    waiting.pop_back();
    if (!is_inside(role_of(*target))) {
      visit(*target, std::move(field));
    } else if (entered.insert(target).second) {
      open(*target, field);
    }
  }
}

}  // namespace cyclegc::detail
