#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <unordered_map>
#include <vector>

#include "object/cells.hpp"

namespace cyclegc::detail {

[[nodiscard]] inline std::uintptr_t address_of(const void* pointer) noexcept {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

/// The bytes of the cell of an object that a heap made.
[[nodiscard]] inline Extent cell_of(const Object& object) noexcept {
  const Page& page = page_of(&object);
  return {reinterpret_cast<const char*>(&object) - page.header_offset, page.cell_size};
}

[[nodiscard]] inline bool lies_in(Extent extent, std::uintptr_t address) noexcept {
  return address - address_of(extent.start) < extent.size;
}

/// Whether one of the objects of `space` is at this address, which is not followed.
[[nodiscard]] inline bool is_object_of(const Space& space, const Object* object) noexcept {
  const Segment* const segment = Segment::find(address_of(object));
  if (segment != segment_start(object) || segment == nullptr || segment->owner != &space)
    return false;
  const Page& page = page_of(object);
  if (!space.pages.contains(page)) return false;
  const std::size_t index = page.index_of(object);
  return index < page.capacity && &object_in(page, index) == object &&
         (page.occupied(index / 64) >> (index % 64) & 1) != 0;
}

/// Numbers a heap's objects from 0 in order of address, so that a tool can keep what it learns in
/// arrays. It costs two bits for each cell, never follows the address that it is asked about, and
/// is valid until a cell is allocated or freed.
class ObjectIndex {
 public:
  using Id = std::uint32_t;
  struct Found {
    Object* object;
    Id id;
  };

  explicit ObjectIndex(const Space& space) {
    for (const Page* page = space.pages.front(); page != nullptr; page = space.pages.next(*page)) {
      pages_.push_back({address_of(page->cells), page->capacity * page->cell_size, page, 0});
    }
    std::ranges::sort(pages_, {}, &Span::start);
    for (Span& span : pages_) {
      span.first_word = words_.size();
      const std::uintptr_t last = (span.start + span.size - 1) / page_size;
      for (std::uintptr_t page = span.start / page_size; page <= last; ++page) spans_[page] = &span;
      for (std::size_t word = 0; word != span.page->words(); ++word) {
        words_.push_back({span.page->occupied(word), static_cast<Id>(size_)});
        size_ += count_bits(words_.back().cells);
      }
    }
    if (size_ >= UINT32_MAX) throw std::length_error{"cyclegc: too many objects to inspect"};
  }

  ObjectIndex(const ObjectIndex&) = delete;
  ObjectIndex& operator=(const ObjectIndex&) = delete;
  ~ObjectIndex() = default;

  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  /// The object whose cell holds `address`.
  [[nodiscard]] std::optional<Found> containing(std::uintptr_t address) const noexcept {
    const Span* const span = span_at(address);
    if (span == nullptr) return std::nullopt;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is not followed
    const std::size_t index = span->page->index_of(reinterpret_cast<const void*>(address));
    const Word& word = words_[span->first_word + index / 64];
    const std::uint64_t bit = std::uint64_t{1} << (index % 64);
    if ((word.cells & bit) == 0) return std::nullopt;
    return Found{&object_in(*span->page, index),
                 word.first + static_cast<Id>(count_bits(word.cells & (bit - 1)))};
  }

  /// Nothing unless `object` is one of this heap's.
  [[nodiscard]] std::optional<Id> find(const Object* object) const noexcept {
    const std::optional<Found> found = containing(address_of(object));
    return found && found->object == object ? std::optional{found->id} : std::nullopt;
  }

  /// Calls `visit(const Object&, Id)` for each, in order.
  template <class Visit>
  void for_each(const Visit& visit) const {
    Id id = 0;
    for (const Span& span : pages_) {
      for (std::size_t word = 0; word != span.page->words(); ++word) {
        for (std::uint64_t cells = words_[span.first_word + word].cells; cells != 0;
             cells &= cells - 1) {
          visit(object_in(*span.page, word * 64 + lowest_bit(cells)), id++);
        }
      }
    }
  }

 private:
  struct Span {
    std::uintptr_t start;
    std::size_t size;
    const Page* page;
    std::size_t first_word;

    [[nodiscard]] bool holds(std::uintptr_t address) const noexcept {
      return address - start < size;
    }
  };
  struct Word {
    std::uint64_t cells;
    Id first;
  };

  [[nodiscard]] const Span* span_at(std::uintptr_t address) const noexcept {
    if (recent_ != nullptr && recent_->holds(address)) return recent_;
    const auto found = spans_.find(address / page_size);
    if (found == spans_.end() || !found->second->holds(address)) return nullptr;
    return recent_ = found->second;
  }

  std::vector<Span> pages_;
  std::unordered_map<std::uintptr_t, const Span*> spans_;  // By the number of each page in them.
  std::vector<Word> words_;
  std::size_t size_ = 0;
  mutable const Span* recent_ = nullptr;
};

}  // namespace cyclegc::detail
