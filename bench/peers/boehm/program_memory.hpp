#pragma once

#include <gc/gc.h>
#include <gc/gc_allocator.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <new>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace bench::shapes {

/// The programs' memory under Boehm. Whatever holds no pointer is allocated as such.
struct BoehmProgramMemory {
  struct Object {};
  /// The characters follow it.
  struct String {
    std::size_t size;
  };

  using Text = String*;
  template <class T>
  using Ptr = T*;
  template <class T>
  using BackPtr = T*;
  template <class T>
  using Allocator = gc_allocator<T>;
  template <class T>
  using Vector = std::vector<T, gc_allocator<T>>;
  template <class Key, class Value>
  using Map = std::unordered_map<Key, Value, std::hash<Key>, std::equal_to<>,
                                 gc_allocator<std::pair<const Key, Value>>>;
  template <class T>
  using Roots = Vector<T>;
  static constexpr bool collects_cycles = true;

  template <class T>
  static T* make() {
    constexpr bool has_pointers = !requires { typename T::IsPointerFree; };
    return new (has_pointers ? GC_MALLOC(sizeof(T)) : GC_MALLOC_ATOMIC(sizeof(T))) T;
  }

  template <class T>
  static T* lock_pointer(T* pointer) {
    return pointer;
  }

  static Text make_text(std::string_view head, std::string_view tail) {
    const std::size_t size = head.size() + tail.size();
    auto* text = new (GC_MALLOC_ATOMIC(sizeof(String) + size)) String{size};
    std::ranges::copy(tail, std::ranges::copy(head, chars(text)).out);
    return text;
  }
  static std::string_view view(Text text) { return {chars(text), text->size}; }

  void on_stop() {}

 private:
  static char* chars(Text text) { return reinterpret_cast<char*>(text + 1); }
};

}  // namespace bench::shapes
