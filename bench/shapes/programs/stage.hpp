#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "common/memory.hpp"
#include "shapes/workload/numbers.hpp"
#include "shapes/workload/outcome.hpp"
#include "shapes/workload/recorder.hpp"

namespace bench::shapes {

// The programs are written once for every C++ memory manager `M`, which supplies:
//
// - Object: the base of its objects. One that holds no pointer declares `IsPointerFree`.
// - Ptr<T>, make<T>(): a pointer that keeps a T alive. Programs that share objects need to copy it.
// - BackPtr<T>, lock_pointer(p): a pointer to an owner, weak where cycles leak, and its Ptr<T>.
// - Text, make_text(a, b), view(text): an immutable string, here `a` followed by `b`.
// - Vector<T>, Map<K, V>: containers for the members of objects.
// - Allocator<T>: the allocator of standard containers that are members of objects.
// - Roots<T>: a vector that the host owns.
// - collects_cycles: if false, only the programs without strong cycles run.
// - on_stop(): called as the clock stops.
template <class M, class T>
using Ptr = typename M::template Ptr<T>;
template <class M, class T>
using Vector = typename M::template Vector<T>;
template <class M, class T>
using Roots = typename M::template Roots<T>;

/// Takes the place of a back pointer in a program that has none.
struct NoPointer {};

/// What every program runs on: its memory, the clock, the generator and the checksum.
template <class M>
class Stage {
 public:
  /// No text that `letters` gives is longer.
  static constexpr std::size_t most_letters = std::size_t{1} << 16;

  Stage(M& memory, double scale) : memory_{memory}, sizes_{.scale = scale} {
    for (std::size_t i = 0; i < letters_.size(); ++i) letters_[i] = static_cast<char>('a' + i % 26);
  }

  template <class T>
  Ptr<M, T> make() {
    return make_in<T>(memory_);
  }
  template <class T>
  Ptr<M, T> make_in(M& memory) {
    recorder_.count_allocation();
    return memory.template make<T>();
  }
  typename M::Text make_text(std::string_view head, std::string_view tail = {}) {
    recorder_.count_allocation();
    return memory_.make_text(head, tail);
  }

  /// Counts a step that allocates nothing, so that a long run of them is not taken for a pause.
  void step() {
    ++steps_;
    recorder_.count_allocation();
  }

  /// The alphabet over and over, from a random letter.
  std::string_view letters(std::size_t length) { return {&letters_[below(26)], length}; }
  std::size_t below(std::size_t limit) { return random_.below(limit); }
  [[nodiscard]] std::size_t scaled(double full) const { return sizes_.scaled(full); }

  void add(std::uint64_t number) { checksum_.add(number); }
  void add_text(const typename M::Text& text) {
    const std::string_view chars = M::view(text);
    add(chars.size() + static_cast<unsigned char>(chars.back()));
  }

  /// Times `program.run()`, then lets `program.digest()` add what survives to the checksum.
  Outcome perform(auto& program) {
    recorder_.start();
    program.run();
    recorder_.read_clock();
    memory_.on_stop();
    Outcome outcome{.allocations = recorder_.allocations() - steps_,
                    .peak_mib = peak_resident_mib(),
                    .gaps = {recorder_.gaps().begin(), recorder_.gaps().end()}};
    program.digest();
    outcome.checksum = checksum_.value();
    return outcome;
  }

 private:
  M& memory_;
  Sizes sizes_;
  Recorder recorder_{sizes_.most_program_steps};
  Random random_;
  Checksum checksum_;
  std::uint64_t steps_ = 0;
  std::string letters_ = std::string(most_letters + 26, ' ');
};

}  // namespace bench::shapes
