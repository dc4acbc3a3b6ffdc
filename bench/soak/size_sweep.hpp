#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cyclegc/cyclegc.hpp>
#include <span>
#include <stdexcept>
#include <vector>

#include "shapes/workload/numbers.hpp"

namespace bench::soak {

/// Fills the heap with objects of one band of sizes after another, as fragmentation likes best: a
/// few of each band outlive many sweeps, and no sweep repeats the sizes of another.
class SizeSweep {
 public:
  /// Each band has about `bytes` alive while its turn lasts.
  explicit SizeSweep(std::size_t bytes) {
    // Bands are eight times apart, so the largest have too few objects to keep any.
    for (std::size_t least = 8; least <= bytes / 8; least *= 8) {
      const std::size_t count = bytes / (sizeof(Cycle) + 2 * least);
      bands_.push_back({least, count, std::vector<cyclegc::Ref<Cycle>>(count / 64)});
    }
  }

  /// Calls `tick` with the size of each object that it has made.
  void run(cyclegc::Heap& heap, auto tick) {
    for (Band& band : bands_) {
      const auto make = [&] {
        const std::size_t size = band.least + random_.below(2 * band.least);
        cyclegc::Ref<Cycle> made = heap.make<Cycle>(cyclegc::trailing<std::uint8_t>(size));
        made->fill();
        tick(size);
        return made;
      };
      std::vector<cyclegc::Ref<Cycle>> held(band.count);
      for (std::size_t step = 0; step != 4 * held.size(); ++step) {
        const cyclegc::Ref<Cycle> made = make();
        replace_any(held, made);
        if (random_.below(4096) == 0 && !band.survivors.empty()) replace_any(band.survivors, made);
      }
      // The first are as many and as scattered as later ones, or getting there would be drift.
      for (cyclegc::Ref<Cycle>& survivor : band.survivors) {
        if (!survivor) survivor = held[random_.below(held.size())];
      }
    }
  }

 private:
  // Holds itself, and writes all its bytes, so that they are resident and can be checked.
  class Cycle : public cyclegc::Object {
   public:
    explicit Cycle(cyclegc::TrailingSpace<std::uint8_t> space) : bytes_(space.data, space.size) {}
    void fill() { std::ranges::fill(bytes_, stamp()); }
    [[nodiscard]] bool intact() const {
      return self_.get() == this && bytes_.front() == stamp() && bytes_.back() == stamp();
    }

   private:
    [[nodiscard]] std::uint8_t stamp() const {
      return static_cast<std::uint8_t>(bytes_.size() | 1);
    }

    cyclegc::Ref<Cycle> self_{this};
    std::span<std::uint8_t> bytes_;
  };

  struct Band {
    std::size_t least;  ///< Its sizes go up to three times this.
    std::size_t count;
    std::vector<cyclegc::Ref<Cycle>> survivors;
  };

  void replace_any(std::vector<cyclegc::Ref<Cycle>>& table, const cyclegc::Ref<Cycle>& made) {
    cyclegc::Ref<Cycle>& slot = table[random_.below(table.size())];
    if (slot && !slot->intact()) throw std::runtime_error("a live object was overwritten");
    slot = made;
  }

  std::vector<Band> bands_;
  shapes::Random random_;
};

}  // namespace bench::soak
