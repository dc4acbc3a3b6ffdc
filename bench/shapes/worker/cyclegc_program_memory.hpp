#pragma once

#include <algorithm>
#include <cstdint>
#include <cyclegc/cyclegc.hpp>
#include <memory>
#include <string_view>
#include <vector>

namespace bench::shapes {

/// The programs' memory, as a cyclegc heap.
class CyclegcProgramMemory {
 public:
  struct String : cyclegc::Object {
    String(cyclegc::TrailingSpace<char> space, std::string_view head, std::string_view tail)
        : chars(space, head) {
      std::ranges::copy(tail, chars.begin() + head.size());
    }

    cyclegc::Trailing<char> chars;
  };

  using Object = cyclegc::Object;
  using Text = cyclegc::Ref<String>;
  template <class T>
  using Ptr = cyclegc::Ref<T>;
  template <class T>
  using BackPtr = Ptr<T>;
  template <class T>
  using Allocator = std::allocator<T>;
  template <class T>
  using Vector = cyclegc::Vector<T>;
  template <class Key, class Value>
  using Map = cyclegc::Map<Key, Value>;
  template <class T>
  using Roots = std::vector<T>;
  static constexpr bool collects_cycles = true;

  /// What `audit` needs to know of the heaps that a program made and has destroyed.
  static inline std::uint64_t made_in_closed_heaps = 0;
  static inline std::uint64_t left_in_closed_heaps = 0;

  CyclegcProgramMemory() {
    heap_.on_held_at_exit([](auto types) {
      for (const cyclegc::HeldType& type : types) left_in_closed_heaps += type.objects;
    });
  }
  ~CyclegcProgramMemory() { made_in_closed_heaps += heap_.stats().allocated_objects; }

  template <class T>
  Ptr<T> make() {
    return heap_.make<T>();
  }
  template <class T>
  static const Ptr<T>& lock_pointer(const BackPtr<T>& pointer) {
    return pointer;
  }
  Text make_text(std::string_view head, std::string_view tail) {
    return heap_.make<String>(cyclegc::trailing<char>(head.size() + tail.size()), head, tail);
  }
  static std::string_view view(const Text& text) {
    return {text->chars.data(), text->chars.size()};
  }

  void on_stop() {
    stats_at_stop_ = heap_.stats();
    heap_.on_pause(nullptr);
  }

  cyclegc::Heap& heap() { return heap_; }
  [[nodiscard]] const cyclegc::Stats& stats_at_stop() const { return stats_at_stop_; }

 private:
  cyclegc::Heap heap_;
  cyclegc::Stats stats_at_stop_;
};

}  // namespace bench::shapes
