#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cyclegc/cyclegc.hpp>
#include <span>
#include <vector>

#include "model/kind.hpp"

// One type for each `Kind`.

namespace cyclegc::model {

using Link = Ref<Object>;
using Value = Tagged<NanBox>;

/// These tell the thread's `World`. Nodes have no room for a pointer to it.
void report_destruction(const Object& object) noexcept;
void report_finalizer(Object& object);

// With reflection, some types have no `trace`, so that the library goes by their `SlotLayout`.
#ifdef __cpp_impl_reflection
#define CYCLEGC_MODEL_TRACE(...)
#else
#define CYCLEGC_MODEL_TRACE(...) \
  void trace(auto& visit) { visit(__VA_ARGS__); }

/// What reflection would find in a type whose only field is a container.
consteval detail::SlotLayout make_container_layout(bool is_standard) {
  detail::SlotLayout layout{.describes_trace = true, .describes_destructor = !is_standard};
  is_standard ? layout.add_range(detail::RangeKind::vector, sizeof(Object))
              : layout.add_slot(detail::SlotKind::storage, sizeof(Object));
  return layout;
}
#endif

struct Single : Object {
  CYCLEGC_MODEL_TRACE(first)
  Link first;
};

struct Pair : Object {
  CYCLEGC_MODEL_TRACE(first, second)
  Link first;
  Link second;
};

// A stamp crashes a collector that takes it for a link.
struct StampFirst : Object {
  CYCLEGC_MODEL_TRACE(first)
  std::uint64_t stamp = 0;
  Link first;
};

struct StampLast : Object {
  void trace(auto& visit) { visit(first); }
  Link first;
  std::uint64_t stamp = 0;
};

struct Quintet : Object {
  void trace(auto& visit) { visit(items[0], std::span{items}.subspan(1)); }
  std::array<Link, 5> items;
  std::uint64_t stamp = 0;
};

// Reflection cannot see into a union, so the verifier does not report `second`.
struct HalfHidden : Object {
  HalfHidden() : second() {}
  ~HalfHidden() { second.~Link(); }
  void trace(auto& visit) { visit(first); }
  Link first;
  union {
    Link second;
  };
};

struct TaggedPair : Object {
  void trace(auto& visit) { visit(values[0], values[1]); }
  std::array<Value, 2> values{1.5, true};
};

struct Tuple : Object {
  explicit Tuple(TrailingSpace<Link> space) : items(space) {}
  void trace(auto& visit) { visit(items); }
  bool shed(std::size_t count) { return items.shed(count); }
  Trailing<Link> items;
};

struct Leaf : Object {
  std::uint64_t stamp = 0;
};

struct Blob : Object {
  explicit Blob(TrailingSpace<std::byte> /*unwritten*/) {}
  void trace(auto& visit) { visit(first); }
  Link first;
  std::uint64_t stamp = 0;
};

struct Closure : Object {
  explicit Closure(Heap& heap)
      : capture(heap, [](Link& link) { return &link; }, Link{}), captured(capture()) {}
  void trace(auto& visit) { visit(capture); }
  Function<Link*()> capture;
  Link* captured;
};

struct VectorNode : Object {
  explicit VectorNode(Heap& heap) : items(heap) {}
  CYCLEGC_MODEL_TRACE(items)
#ifndef __cpp_impl_reflection
  static constexpr auto cyclegc_slot_layout = make_container_layout(/*is_standard=*/false);
#endif
  Vector<Link> items;
};

struct TableNode : Object {
  explicit TableNode(Heap& heap) : items(heap) {}
  void trace(auto& visit) { visit(items); }
  Map<std::size_t, Link> items;
};

struct WeakMapNode : Object {
  explicit WeakMapNode(Heap& heap) : map(heap) {}
  void trace(auto& visit) { visit(first, map); }
  Link first;
  WeakMap<Object, Link> map;
};

struct FixedList : Object {
  explicit FixedList(std::size_t size) : items(size) {}
  void trace(auto& visit) {
    const std::span all{items};
    visit(all[0]);
    visit.fixed(all.subspan(1, all.size() / 2));
    visit.fixed(all.subspan(1 + all.size() / 2));
  }
  std::vector<Link> items;
};

/// The layout of both C types. Only `c_offsets` promises to note its moves.
struct CPair : Object {
  std::array<void*, 2> slots;
};

struct Mortal : Pair {
  ~Mortal() { report_destruction(*this); }
};

struct MortalLeaf : Leaf {
  ~MortalLeaf() { report_destruction(*this); }
};

/// Its header is not at the start of its cell.
struct Polymorphic : Object {
  virtual ~Polymorphic() { report_destruction(*this); }
  virtual void trace(Visitor& visit) { visit(first, second); }
  Link first;
  Link second;
};

struct ListNode : Object {
  ~ListNode() { report_destruction(*this); }
  CYCLEGC_MODEL_TRACE(items)
#ifndef __cpp_impl_reflection
  static constexpr auto cyclegc_slot_layout = make_container_layout(/*is_standard=*/true);
#endif
  std::vector<Link> items;
};

struct Watcher : Object {
  ~Watcher() { report_destruction(*this); }
  void trace(auto& visit) { visit(first, weak); }
  Link first;
  Weak<Object> weak;
};

struct Finalizing : Mortal {
  void finalize() { report_finalizer(*this); }
};

/// Calls `function` with `object` as the type of its `kind`.
template <class Function>
decltype(auto) as_kind(Kind kind, Object& object, Function function) {
  switch (kind) {
    case Kind::single:
      return function(static_cast<Single&>(object));
    case Kind::stamp_first:
      return function(static_cast<StampFirst&>(object));
    case Kind::stamp_last:
      return function(static_cast<StampLast&>(object));
    case Kind::quintet:
      return function(static_cast<Quintet&>(object));
    case Kind::half_hidden:
      return function(static_cast<HalfHidden&>(object));
    case Kind::tagged:
      return function(static_cast<TaggedPair&>(object));
    case Kind::tuple:
      return function(static_cast<Tuple&>(object));
    case Kind::leaf:
    case Kind::mortal_leaf:
      return function(static_cast<Leaf&>(object));
    case Kind::blob:
      return function(static_cast<Blob&>(object));
    case Kind::closure:
      return function(static_cast<Closure&>(object));
    case Kind::vector:
      return function(static_cast<VectorNode&>(object));
    case Kind::table:
      return function(static_cast<TableNode&>(object));
    case Kind::weak_map:
      return function(static_cast<WeakMapNode&>(object));
    case Kind::fixed:
      return function(static_cast<FixedList&>(object));
    case Kind::c_offsets:
    case Kind::c_traced:
      return function(static_cast<CPair&>(object));
    case Kind::polymorphic:
      return function(static_cast<Polymorphic&>(object));
    case Kind::list:
      return function(static_cast<ListNode&>(object));
    case Kind::watcher:
      return function(static_cast<Watcher&>(object));
    case Kind::pair:
    case Kind::mortal:
    case Kind::finalizing:
      break;
  }
  return function(static_cast<Pair&>(object));
}

/// A `Ref` that was never counted, because dropping or moving one would note its target.
class Borrowed {
 public:
  explicit Borrowed(Object* object) : link_(object) {
    if (link_ && !is_immortal(*link_)) --detail::header(*link_).count;
  }
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;
  ~Borrowed() { ValueTraits<Link>::forget(link_); }

  [[nodiscard]] const Link& link() const { return link_; }

 private:
  Link link_;
};

/// Where a reference is really kept. Exactly one member is set.
struct Slot {
  Link* link = nullptr;
  Value* value = nullptr;
  void** in_c = nullptr;
  Object** uncounted = nullptr;

  [[nodiscard]] Object* target() const {
    if (link != nullptr) return link->get();
    if (in_c != nullptr) return static_cast<Object*>(*in_c);
    return value != nullptr ? value->get<Object>() : *uncounted;
  }
  /// Each uses the operation of the two types that tells the collector least.
  void copy_from(Slot source) const;
  [[nodiscard]] Link take() const;
  void put(Link held) const;
};

/// `size` is for the kinds with trailing elements. Throws `std::bad_alloc`.
[[nodiscard]] Link make_node(Heap& heap, Kind kind, std::size_t size);
[[nodiscard]] std::size_t slot_count(Kind kind, Object& object);
[[nodiscard]] Slot slot_at(Kind kind, Object& object, std::size_t index);
/// Null for a kind that has none.
[[nodiscard]] std::uint64_t* stamp_of(Kind kind, Object& object);

}  // namespace cyclegc::model
