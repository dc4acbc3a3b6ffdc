#include "model/nodes.hpp"

#include <cyclegc/cyclegc.h>

#include <concepts>
#include <new>
#include <utility>

namespace cyclegc::model {
namespace {

template <class Node>
concept HasItems = requires(Node node) { node.items; };
template <class Node>
concept HasFirst = requires(Node node) { node.first; };
template <class Node>
concept HasSecond = requires(Node node) { node.second; };
template <class Node>
concept HasStamp = requires(Node node) { node.stamp; };

template <class Node>
Link try_to_make(Heap& heap) {
  Link made = heap.try_make<Node>();
  if (!made) throw std::bad_alloc{};
  return made;
}

void trace_c_pair(void* owner, cyclegc_visitor* visitor) {
  for (void*& slot : static_cast<CPair*>(owner)->slots) cyclegc_visit(visitor, &slot);
}

const cyclegc_type* register_c_pair(Kind kind) {
  constexpr std::array offsets{sizeof(Object), sizeof(Object) + sizeof(void*)};
  cyclegc_type_spec spec{};
  spec.name = "CPair";
  spec.size = sizeof(CPair);
  if (kind == Kind::c_traced) {
    spec.trace = trace_c_pair;
  } else {
    spec.slots = offsets.data();
    spec.slot_count = offsets.size();
    spec.notes_moves = true;
  }
  return cyclegc_register_type(&spec, nullptr);
}

template <Kind Made>
Link make_in_c(Heap& heap) {
  static const cyclegc_type* const type = register_c_pair(Made);
  void* const made = cyclegc_new(heap.c_handle(), type, nullptr);
  if (made == nullptr) throw std::bad_alloc{};
  return Link::adopt(static_cast<Object*>(made));
}

}  // namespace

void Slot::copy_from(Slot source) const {
  if (uncounted != nullptr) {
    *uncounted = source.target();
  } else if (in_c != nullptr) {
    cyclegc_set(in_c, source.target());
  } else if (source.value != nullptr && value != nullptr) {
    *value = *source.value;
  } else if (link != nullptr) {
    const Borrowed borrowed{source.target()};
    *link = source.link != nullptr ? std::as_const(*source.link) : borrowed.link();
  } else {
    *value = Borrowed{source.target()}.link();
  }
}

Link Slot::take() const {
  if (link != nullptr) return std::move(*link);
  if (value != nullptr) return std::exchange(*value, 0.5).ref<Object>();
  if (in_c != nullptr) return Link::adopt(static_cast<Object*>(cyclegc_take(in_c)));
  return Link{std::exchange(*uncounted, nullptr)};
}

void Slot::put(Link held) const {
  if (link != nullptr) {
    *link = std::move(held);
  } else if (value != nullptr) {
    *value = std::move(held);
  } else if (in_c != nullptr) {
    cyclegc_give(in_c, held.detach());
  } else {
    *uncounted = held.get();
  }
}

Link make_node(Heap& heap, Kind kind, std::size_t size) {
  switch (kind) {
    case Kind::single:
      return heap.make<Single>();
    case Kind::pair:
      return heap.make<Pair>();
    case Kind::stamp_first:
      return heap.make<StampFirst>();
    case Kind::stamp_last:
      return try_to_make<StampLast>(heap);
    case Kind::quintet:
      return heap.make<Quintet>();
    case Kind::half_hidden:
      return heap.make<HalfHidden>();
    case Kind::tagged:
      return heap.make<TaggedPair>();
    case Kind::tuple:
      return heap.make<Tuple>(trailing<Link>(size + 1));
    case Kind::leaf:
      return heap.make<Leaf>();
    case Kind::blob:
      return heap.make<Blob>(trailing<std::byte>(size * size));
    case Kind::closure:
      return heap.make<Closure>(heap);
    case Kind::vector:
      return heap.make<VectorNode>(heap);
    case Kind::table:
      return heap.make<TableNode>(heap);
    case Kind::weak_map:
      return heap.make<WeakMapNode>(heap);
    case Kind::fixed:
      return heap.make<FixedList>(size + 1);
    case Kind::c_offsets:
      return make_in_c<Kind::c_offsets>(heap);
    case Kind::c_traced:
      return make_in_c<Kind::c_traced>(heap);
    case Kind::mortal:
      return heap.make<Mortal>();
    case Kind::mortal_leaf:
      return try_to_make<MortalLeaf>(heap);
    case Kind::polymorphic:
      return heap.make<Polymorphic>();
    case Kind::list:
      return heap.make<ListNode>();
    case Kind::watcher:
      return heap.make<Watcher>();
    case Kind::finalizing:
      break;
  }
  return heap.make<Finalizing>();
}

std::size_t slot_count(Kind kind, Object& object) {
  return as_kind(kind, object, []<class Node>([[maybe_unused]] Node& node) -> std::size_t {
    if constexpr (HasItems<Node>) {
      return node.items.size();
    } else if constexpr (HasSecond<Node> || std::same_as<Node, TaggedPair> ||
                         std::same_as<Node, CPair>) {
      return 2;
    } else {
      return std::same_as<Node, Leaf> ? 0 : 1;
    }
  });
}

Slot slot_at(Kind kind, Object& object, std::size_t index) {
  return as_kind(kind, object, [&]<class Node>([[maybe_unused]] Node& node) -> Slot {
    if constexpr (std::same_as<Node, TableNode>) {
      return {.link = &node.items.at(index)};
    } else if constexpr (HasItems<Node>) {
      return {.link = &node.items[index]};
    } else if constexpr (HasSecond<Node>) {
      return {.link = index == 0 ? &node.first : &node.second};
    } else if constexpr (HasFirst<Node>) {
      return {.link = &node.first};
    } else if constexpr (std::same_as<Node, TaggedPair>) {
      return {.value = &node.values[index]};
    } else if constexpr (std::same_as<Node, CPair>) {
      return {.in_c = &node.slots[index]};
    } else if constexpr (std::same_as<Node, Closure>) {
      return {.link = node.captured};
    } else {
      return {};
    }
  });
}

std::uint64_t* stamp_of(Kind kind, Object& object) {
  return as_kind(kind, object, []<class Node>([[maybe_unused]] Node& node) -> std::uint64_t* {
    if constexpr (HasStamp<Node>) return &node.stamp;
    return nullptr;
  });
}

}  // namespace cyclegc::model
