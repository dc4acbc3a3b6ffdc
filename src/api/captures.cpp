#include "cyclegc/detail/captures.hpp"

#include "cyclegc/codecs.hpp"
#include "cyclegc/detail/storage.hpp"
#include "object/object_store.hpp"
#include "os/stack.hpp"

namespace cyclegc::detail {
namespace {

// A closure has padding, which may never have been written.
std::uint64_t read_word(const void* closure, std::size_t index) noexcept {
  std::uintptr_t word = 0;
  os::read_words(reinterpret_cast<std::uintptr_t>(closure) + index * sizeof word, sizeof word,
                 {&word, 1});
  return word;
}

Object* find_traced_object(std::uintptr_t address) noexcept {
  const Segment* const segment = Segment::find(address);
  const auto* const object = reinterpret_cast<const Object*>(bytes_at(address));
  if (segment == nullptr || segment != segment_start(object)) return nullptr;
  // The closure may have a raw pointer into a heap that another thread is using.
  const ObjectStore& store = store_of(*object);
  if (store.last_thread.load(std::memory_order_relaxed) != get_thread_tag() ||
      !store.contains_object(object) || is_immortal(*object))
    return nullptr;
  // An object under construction may capture itself, and becomes collectable afterwards.
  return (header(*object).type() == 0 ? page_of(object).collectable : is_container(ops_of(*object)))
             ? const_cast<Object*>(object)
             : nullptr;
}

// The word may be a `Ref`, a NaN-boxed one, or a `Vector` or `Map`, which points behind the header.
Object* find_target(std::uint64_t word) noexcept {
  if (NanBox::is_object(word)) word = reinterpret_cast<std::uintptr_t>(NanBox::decode(word));
  if (Object* const object = find_traced_object(word)) return object;
  Object* const buffer = find_traced_object(word - sizeof(Object));
  return buffer != nullptr && page_of(buffer).object_weight == 0 ? buffer : nullptr;
}

bool is_storage(const Capture& capture) noexcept {
  return capture.word == reinterpret_cast<std::uintptr_t>(capture.target) + sizeof(Object);
}

// The references to `target` that the move gave to the new closure.
std::size_t count_new_references(std::span<const Capture> before, const void* source,
                                 const Capture& found) noexcept {
  const Capture* first = nullptr;
  std::size_t moved_count = 0;
  for (std::size_t index = 0; index != before.size(); ++index) {
    if (before[index].target != found.target) continue;
    first = &before[index];
    if (read_word(source, index) != first->word) ++moved_count;
  }
  if (first == nullptr) return is_storage(found) ? 1 : 0;  // A container was copied.
  // A raw pointer may be cleared by a move too, but that makes no note.
  if (!header(*found.target).has(Header::noted)) moved_count = 0;
  const std::uint32_t count = use_count(*found.target);
  return moved_count + (count - std::min(count, first->count_before));
}

}  // namespace

HeapState* find_captured_heap(const void* closure, std::size_t word_count) noexcept {
  for (std::size_t index = 0; index != word_count; ++index) {
    if (const Object* const target = find_target(read_word(closure, index)))
      return &store_of(*target);
  }
  return nullptr;
}

void begin_capture_search(std::span<Capture> before, const void* source) noexcept {
  for (std::size_t index = 0; index != before.size(); ++index) {
    const std::uint64_t word = read_word(source, index);
    Object* const target = find_target(word);
    before[index] = {word, target};
    if (target == nullptr) continue;
    store_of(*target).trial_set.shade_if_unproven(*target);
    header(*target).bits &= ~Header::noted;
    before[index].count_before = use_count(*target);
  }
}

void end_capture_search(std::span<const Capture> before, const void* source,
                        std::span<Capture> found, const void* closure) noexcept {
  for (std::size_t index = 0; closure != nullptr && index != found.size(); ++index) {
    Capture& capture = found[index];
    const std::uint64_t word = read_word(closure, index);
    capture = {word, find_target(word)};
    if (capture.target == nullptr) continue;
    const auto counted_count =
        std::ranges::count_if(found.first(index), [&](const Capture& earlier) {
          return earlier.is_counted && earlier.target == capture.target;
        });
    capture.is_counted =
        std::cmp_less(counted_count, count_new_references(before, source, capture));
  }
  for (const Capture& capture : before) {
    if (capture.target != nullptr && find_target(capture.word) == capture.target)
      note_move(*capture.target);
  }
}

void trace_captures(std::span<const Capture> captures, void* closure, Visitor& visit) noexcept {
  auto* const words = static_cast<std::uint64_t*>(closure);
  for (std::size_t index = 0; index != captures.size(); ++index) {
    const Capture& capture = captures[index];
    if (!capture.is_counted || words[index] != capture.word) continue;
    if (!visit.edge(capture.target, /*guess=*/false, &words[index])) continue;
    // The count may be that of a later word, so the uncounted ones are cleared too.
    for (std::size_t other = index; other != captures.size(); ++other) {
      if (other != index &&
          (captures[other].target != capture.target || captures[other].is_counted))
        continue;
      words[other] = is_storage(captures[other]) ? reinterpret_cast<std::uintptr_t>(&no_heap) : 0;
    }
  }
}

}  // namespace cyclegc::detail
