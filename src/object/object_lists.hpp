#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "cyclegc/collector.hpp"
#include "cyclegc/object.hpp"
#include "memory/segment.hpp"
#include "memory/slab_pool.hpp"

namespace cyclegc::detail {

/// The ordered lists that a policy sorts containers into. A list is a chain of chunks of pointers,
/// and a side table has each object's position, so objects carry no links. A removal leaves a hole.
class ObjectLists {
 public:
  explicit ObjectLists(PageSource& source) noexcept : chunks_(source, UINT32_MAX / chunk_slots) {}

  /// Appends to `list`. False if there is no memory.
  [[nodiscard]] bool add(Object& object, List list = young_list) noexcept {
    if (!Positions::prepare(&object) || !make_room(list)) return false;
    append(list, object, Positions::at(&object));
    header(object).bits |= Header::listed;
    ++young_count;
    return true;
  }

  void remove(const Object& object) noexcept {
    vacate(Positions::at(&object));
    header(object).bits &= ~Header::listed;
    if (young_count != 0) --young_count;
  }

  /// Removes those that are listed.
  void remove(std::span<Object* const> objects) noexcept;

  /// Moves to the end of `to`. False, with nothing changed, if there is no memory.
  bool move(Object& object, List to) noexcept {
    if (!make_room(to)) return false;
    Position& position = Positions::at(&object);
    const Position old = position;
    append(to, object, position);
    vacate(old);
    return true;
  }

  void splice(List from, List to) noexcept;

  [[nodiscard]] List list_of(const Object& object) const noexcept {
    return chunks_[Positions::at(&object) / chunk_slots].list;
  }
  [[nodiscard]] std::size_t size(List list) const noexcept { return at(list).size; }
  [[nodiscard]] std::size_t total() const noexcept;
  /// The list must not be empty.
  [[nodiscard]] Object& oldest(List list) noexcept;

  /// Gives `visit` the slots of a list in order, a span at a time. Holes are null. It must not
  /// change the lists.
  template <class Visit>
  void for_each_span(List list, Visit visit) const {
    for (Chunk* chunk = at(list).chunks.front(); chunk != nullptr; chunk = Chunks::next(*chunk)) {
      visit(
          std::span<Object* const>{chunk->slots}.subspan(chunk->first, chunk->end - chunk->first));
    }
  }

  /// Containers added less containers removed, never below 0.
  std::uint64_t young_count = 0;

 private:
  using Position = std::uint32_t;
  using Positions = SideTable<Position, position_table>;
  static constexpr Position chunk_slots = 256;

  struct Chunk {
    std::array<Link<Chunk>, 1> links;
    Position start;  ///< The position of slot 0.
    std::uint32_t first, end, filled;
    List list;
    std::array<Object*, chunk_slots> slots;
  };
  using Chunks = Chain<Chunk, 0>;

  struct Sequence {
    Chunks chunks;
    Chunk* last = nullptr;  ///< Null when a new chunk is needed, whatever the chain holds.
    std::size_t size = 0;
    std::size_t chunk_count = 0;
  };

  [[nodiscard]] Sequence& at(List list) noexcept { return lists_[static_cast<std::size_t>(list)]; }
  [[nodiscard]] const Sequence& at(List list) const noexcept {
    return lists_[static_cast<std::size_t>(list)];
  }

  bool make_room(List list) noexcept {
    const Chunk* const last = at(list).last;
    return (last != nullptr && last->end != chunk_slots) || make_room_slow(list);
  }

  void append(List list, Object& object, Position& position) noexcept {
    Chunk& chunk = *at(list).last;
    position = chunk.start + chunk.end;
    chunk.slots[chunk.end++] = &object;
    ++chunk.filled;
    ++at(list).size;
  }

  void vacate(Position position) noexcept {
    Chunk& chunk = chunks_[position / chunk_slots];
    chunk.slots[position % chunk_slots] = nullptr;
    count_vacated(chunk, 1);
  }

  void count_vacated(Chunk& chunk, std::uint32_t slots) noexcept {
    at(chunk.list).size -= slots;
    if ((chunk.filled -= slots) != 0) return;
    if (&chunk == at(chunk.list).last) {
      chunk.first = chunk.end = 0;  // It is about to be filled again.
    } else {
      recycle(chunk);
    }
  }

  bool make_room_slow(List list) noexcept;
  void recycle(Chunk& chunk) noexcept;
  void compact_if_sparse(Sequence& sequence) noexcept;

  std::array<Sequence, list_count> lists_{};
  SlabPool<Chunk> chunks_;
};

}  // namespace cyclegc::detail
