#include "objects/string.hpp"

#include <algorithm>
#include <functional>

namespace lox {

String::String(cyclegc::TrailingSpace<char> space, std::string_view head, std::string_view tail)
    : characters_(space, head) {
  std::ranges::copy(tail, characters_.begin() + head.size());
  hash_ = std::hash<std::string_view>{}(text());
}

String::~String() {
  if (table_) table_->forget(*this);
}

Ref<String> StringTable::intern(cyclegc::Heap& heap, std::string_view head, std::string_view tail) {
  auto fresh = heap.make<String>(cyclegc::trailing<char>(head.size() + tail.size()), head, tail);
  Shard& shard = shard_of(*fresh);
  if (const auto entry = shard.find(fresh.get()); entry != shard.end()) {
    // A dead string stays in the table until its destructor runs, and must not be handed out.
    if (Ref<String> known = cyclegc::try_ref(entry->first)) return known;
    shard.erase(entry);
  }
  shard.try_emplace(fresh.get());
  fresh->table_ = Ref{this};
  return fresh;
}

void StringTable::forget(String& string) noexcept {
  Shard& shard = shard_of(string);
  const auto entry = shard.find(&string);
  if (entry != shard.end() && entry->first == &string) shard.erase(entry);
}

}  // namespace lox
