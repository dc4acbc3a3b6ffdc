#include "object/object_lists.hpp"

#include <algorithm>
#include <utility>

namespace cyclegc::detail {

// Objects that die together were mostly listed together, so one look-up finds a run of them.
void ObjectLists::remove(std::span<Object* const> objects) noexcept {
  for (auto next = objects.begin(); next != objects.end();) {
    if (!header(**next).has(Header::listed)) {
      ++next;
      continue;
    }
    const Position position = Positions::at(*next);
    Chunk& chunk = chunks_[position / chunk_slots];
    const auto first = next;
    std::uint32_t slot = position % chunk_slots;
    do {
      header(**next).bits &= ~Header::listed;
      chunk.slots[slot] = nullptr;
    } while (++next != objects.end() && ++slot != chunk.end && chunk.slots[slot] == *next);
    const auto count = static_cast<std::uint32_t>(next - first);
    count_vacated(chunk, count);
    young_count -= std::min<std::uint64_t>(young_count, count);
  }
}

void ObjectLists::splice(List from, List to) noexcept {
  Sequence& source = at(from);
  Sequence& target = at(to);
  if (from == to || source.size == 0) return;
  compact_if_sparse(source);
  // Only the last chunk of a list may be empty.
  if (target.last != nullptr && target.last->filled == 0) recycle(*target.last);
  while (Chunk* const chunk = source.chunks.pop_front()) {
    chunk->list = to;
    target.chunks.push_back(*chunk);
    target.last = chunk;
  }
  target.size += source.size;
  target.chunk_count += source.chunk_count;
  source = {};
  compact_if_sparse(target);
}

std::size_t ObjectLists::total() const noexcept {
  std::size_t total = 0;
  for (const Sequence& sequence : lists_) total += sequence.size;
  return total;
}

Object& ObjectLists::oldest(List list) noexcept {
  Chunk& chunk = *at(list).chunks.front();
  while (chunk.slots[chunk.first] == nullptr) ++chunk.first;
  return *chunk.slots[chunk.first];
}

bool ObjectLists::make_room_slow(List list) noexcept {
  Sequence& sequence = at(list);
  compact_if_sparse(sequence);
  Chunk* const chunk = chunks_.take();
  if (chunk == nullptr) return false;
  chunk->start = static_cast<Position>(SlabPool<Chunk>::number_of(*chunk)) * chunk_slots;
  chunk->first = chunk->end = chunk->filled = 0;
  chunk->list = list;
  sequence.chunks.push_back(*chunk);
  sequence.last = chunk;
  ++sequence.chunk_count;
  return true;
}

void ObjectLists::recycle(Chunk& chunk) noexcept {
  Sequence& sequence = at(chunk.list);
  sequence.chunks.remove(chunk);
  --sequence.chunk_count;
  if (sequence.last == &chunk) sequence.last = nullptr;
  chunks_.give(chunk);
}

// Closes the holes, in order and in place, once they are three quarters of the list. Without this
// a few survivors in each chunk would keep them all.
void ObjectLists::compact_if_sparse(Sequence& sequence) noexcept {
  if (sequence.chunk_count <= 4 * (sequence.size / chunk_slots) + 4) return;
  Chunk* target = sequence.chunks.front();
  std::uint32_t filled = 0;
  for (Chunk* source = target; source != nullptr; source = Chunks::next(*source)) {
    for (std::uint32_t slot = source->first, end = source->end; slot != end; ++slot) {
      Object* const object = source->slots[slot];
      if (object == nullptr) continue;
      if (filled == chunk_slots) {
        target = Chunks::next(*target);
        filled = 0;
      }
      target->slots[filled] = object;
      Positions::at(object) = target->start + filled;
      target->first = 0;
      target->filled = target->end = ++filled;
    }
  }
  while (Chunk* const surplus = Chunks::next(*target)) recycle(*surplus);
  sequence.last = target;
}

}  // namespace cyclegc::detail
