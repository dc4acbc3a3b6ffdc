// Defines and makes SAMPLE_COUNT types of the kind SAMPLE_KIND, for main.cpp to compile.

#include <array>
#include <cyclegc/cyclegc.hpp>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

namespace sample {

using cyclegc::Object;
using cyclegc::Ref;

// Gives each type offsets of its own, so that the compiler cannot merge their code.
template <std::size_t N>
struct Base : Object {
  std::array<std::size_t, N + 1> data;
};

template <std::size_t N>
struct Shared {
  std::array<std::size_t, N + 1> data;
  std::shared_ptr<Shared> left, right;
};

template <std::size_t N>
struct Leaf : Base<N> {};

template <std::size_t N>
struct TwoRefs : Base<N> {
  Ref<TwoRefs> left, right;
};

template <std::size_t N>
struct EightRefs : Base<N> {
  Ref<EightRefs> a, b, c, d, e, f, g, h;
};

template <std::size_t N>
struct WithVector : Base<N> {
  cyclegc::Vector<Ref<WithVector>> items;
};

template <std::size_t N>
struct WithMap : Base<N> {
  cyclegc::Map<int, Ref<WithMap>> items;
};

template <std::size_t N>
struct WithStdVector : Base<N> {
  std::vector<Ref<WithStdVector>> items;
};

// One call of `make`, and one insertion if there is a container, since that makes its buffer's
// type.
template <class T>
auto make(cyclegc::Heap& heap) {
  if constexpr (std::is_base_of_v<Object, T>) {
    Ref<T> made = heap.make<T>();
    if constexpr (requires { made->items.push_back(made); }) {
      made->items.push_back(made);
    } else if constexpr (requires { made->items; }) {
      made->items.try_emplace(0, made);
    }
    return made;
  } else {
    return std::make_shared<T>();
  }
}

template <std::size_t... N>
constexpr auto makers_of(std::index_sequence<N...> /*indexes*/) {
  return std::tuple{&make<SAMPLE_KIND<N>>...};
}

auto makers = makers_of(std::make_index_sequence<SAMPLE_COUNT>{});

}  // namespace sample
