#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "cyclegc/object.hpp"
#include "memory/cell_queue.hpp"

namespace cyclegc::detail {

/// What being in the set of a trial means at the moment.
enum class TrialStatus : std::uint8_t {
  open,        ///< Nothing is proved yet.
  dead,        ///< The set is garbage.
  finalizing,  ///< It was garbage, but its finalizers may be resurrecting it.
};

/// Which accesses to white objects the sliced trial postpones, instead of making roots at once. It
/// begins when a weak reference hands one out, as the mutator may then be using a dead structure.
enum class RootDeferral : std::uint8_t {
  none,
  drops,  ///< The mutator's drops, which is all that reading a structure causes.
  all,    ///< Also moves, the drops of dying objects, and the roots that its changes make.
};

/// A white object's side byte: its internal reference count so far, and the strongest reason why
/// that count is no proof.
struct SideTally {
  enum class Flag : std::uint8_t {
    none = 0,
    unbarriered = 0x40,  ///< A tallied reference may move with no barrier.
    deferred = 0x80,     ///< A reference was dropped or moved under `RootDeferral`.
    fetched = 0xC0,      ///< A weak reference handed it out.
  };
  /// From this count on, the count is in `Segment::carries`.
  static constexpr std::uint8_t max_count = 0x3F;

  [[nodiscard]] std::uint32_t get_count() const noexcept { return byte & max_count; }
  [[nodiscard]] Flag get_flag() const noexcept { return static_cast<Flag>(byte & ~max_count); }
  void raise_flag(Flag flag) const noexcept {
    if (get_flag() < flag) byte = static_cast<std::uint8_t>(get_count() | std::to_underlying(flag));
  }

  std::uint8_t& byte;
};

/// The side metadata of the cell that holds an address, which must be in a heap.
class TrialCell {
 public:
  [[gnu::always_inline]] explicit TrialCell(const void* address) noexcept
      : segment_(&Segment::of(address)),
        page_index_(Segment::page_index(address)),
        index_(cell_index(address, segment_->trial_pages[page_index_].reciprocal)) {}

  [[nodiscard]] static bool is_in_trial_page(const void* address) noexcept {
    return Segment::of(address).trial_pages[Segment::page_index(address)].tallies != nullptr;
  }
  [[nodiscard]] bool is_in_trial_page() const noexcept { return get_tallies() != nullptr; }
  [[nodiscard]] bool is_white() const noexcept { return (get_word() >> (index_ % 64) & 1) != 0; }

  // These need `is_in_trial_page`.
  void clear_white() const noexcept { get_word() &= ~get_bit(); }
  /// Also resets the tally.
  void set_white() const noexcept {
    if (get_word() == 0)
      segment_->pages[page_index_].white_words |= std::uint64_t{1} << index_ / 64;
    get_word() |= get_bit();
    get_tally().byte = 0;
  }
  [[nodiscard]] SideTally get_tally() const noexcept { return {get_tallies()[index_]}; }
  [[nodiscard]] CellBatch get_batch() const noexcept {
    return {&segment_->pages[page_index_], index_ / 64, get_bit()};
  }

 private:
  [[nodiscard]] std::uint8_t* get_tallies() const noexcept {
    return segment_->trial_pages[page_index_].tallies;
  }
  [[nodiscard]] std::uint64_t& get_word() const noexcept {
    return segment_->white_bits[page_index_][index_ / 64];
  }
  [[nodiscard]] std::uint64_t get_bit() const noexcept { return std::uint64_t{1} << (index_ % 64); }

  Segment* segment_;
  std::size_t page_index_;
  std::size_t index_;
};

/// The side metadata of one page of the trial set, for a loop to keep in registers.
class TrialPageView {
 public:
  /// Views the page of `object`, which must be in the trial set.
  [[gnu::always_inline]] void move_to(const Object& object) noexcept {
    if (get_offset(object) < page_size) [[likely]] {
      return;
    }
    Segment& segment = Segment::of(&object);
    const std::size_t page_index = Segment::page_index(&object);
    start_ = reinterpret_cast<std::uintptr_t>(&object) & ~(page_size - 1);
    reciprocal_ = segment.trial_pages[page_index].reciprocal;
    tallies_ = segment.trial_pages[page_index].tallies;
    white_bits_ = segment.white_bits[page_index].data();
    cell_size_ = segment.pages[page_index].cell_size;
  }

  [[nodiscard]] bool contains(const Object& object) const noexcept {
    return get_offset(object) < page_size;
  }
  [[nodiscard]] std::size_t get_cell_size() const noexcept { return cell_size_; }
  /// The page must contain `object`.
  [[nodiscard]] std::size_t get_index(const Object& object) const noexcept {
    return get_offset(object) * reciprocal_ >> 32;
  }
  [[nodiscard]] std::uint64_t& get_word(std::size_t index) const noexcept {
    return white_bits_[index / 64];
  }
  [[nodiscard]] bool is_white(std::size_t index) const noexcept {
    return (get_word(index) >> (index % 64) & 1) != 0;
  }
  void flip_white(std::size_t index) const noexcept {
    get_word(index) ^= std::uint64_t{1} << (index % 64);
  }
  [[nodiscard]] SideTally get_tally(std::size_t index) const noexcept { return {tallies_[index]}; }

 private:
  [[nodiscard]] std::size_t get_offset(const Object& object) const noexcept {
    return reinterpret_cast<std::uintptr_t>(&object) - start_;
  }

  std::uintptr_t start_ = 0;
  std::size_t reciprocal_ = 0;
  std::size_t cell_size_ = 0;
  std::uint8_t* tallies_ = nullptr;
  std::uint64_t* white_bits_ = nullptr;
};

/// The part of the sliced trial that the barrier uses: which objects are white or gray. It is all
/// side metadata, so following an edge reads no object. `collect/sliced_trial.hpp` has the proof.
///
/// A freed cell keeps its bits until it is claimed again, so readers mask them with the free cells.
class TrialSet {
 public:
  /// `object` must be in a heap.
  [[nodiscard]] static bool is_white(const Object& object) noexcept {
    return Segment::of(&object).entry_directory.trial_page_count != 0 &&
           TrialCell{&object}.is_white();
  }
  [[nodiscard]] static bool contains_page(const Page& page) noexcept {
    return get_tallies(page) != nullptr;
  }
  [[nodiscard]] static std::uint8_t* get_tallies(const Page& page) noexcept {
    const Segment& segment = Segment::of(&page);
    return segment.trial_pages[segment.index_of(page)].tallies;
  }
  [[nodiscard]] static std::uint64_t& get_white_word(const Page& page, std::size_t word) noexcept {
    Segment& segment = Segment::of(&page);
    return segment.white_bits[segment.index_of(page)][word];
  }

  /// Gives `page` its tallies, with no cell white. False if its segment has none left.
  [[nodiscard]] bool add_page(Page& page) noexcept;
  void remove_page(Page& page) noexcept;
  /// Makes `cells`, which are all that their word has, white with no tally.
  static void whiten_word(CellBatch cells) noexcept;
  /// Forgets what is left of the cells' earlier objects.
  void reset_cells(CellBatch cells) noexcept;

  /// Whether the trial has yet to decide about `object`.
  [[nodiscard]] bool is_unproven(const Object& object) const noexcept {
    return is_white(object) && status == TrialStatus::open;
  }
  /// Whether an atomic trial may take white objects. That makes them roots, which they must not
  /// become while the set grows or roots are deferred.
  [[nodiscard]] bool permits_atomic_trial() const noexcept {
    return status == TrialStatus::open && !is_growing && root_deferral == RootDeferral::none;
  }

  /// Makes an unproven object a root.
  void shade(Object& object) noexcept;
  void shade_if_unproven(Object& object) noexcept {
    if (is_unproven(object)) shade(object);
  }
  /// The barrier for a white object that lost or moved a reference. True if that made it a root.
  bool record_access(Object& object, bool is_mutator_drop) noexcept;
  /// The same for a weak fetch of an unproven object.
  bool record_weak_fetch(Object& object) noexcept;

  Chain<Page, trial_role> pages;
  CellQueue<gray_queue> gray;
  CellQueue<frontier_queue> frontier;
  TrialStatus status = TrialStatus::open;
  bool is_growing = false;
  RootDeferral root_deferral = RootDeferral::none;
  RootDeferral deferral_on_fetch = RootDeferral::none;
  /// The object that the trial is part way through tracing; null once it is destroyed.
  Object* half_traced = nullptr;

  // Since the trial cleared them.
  std::size_t shaded_count = 0;
  std::size_t fetch_count = 0;
  std::size_t repeated_fetch_count = 0;
  bool has_deferred_drop = false;
  std::uint32_t gained_flags = 0;  ///< Header flags that some object has gained.
};

}  // namespace cyclegc::detail
