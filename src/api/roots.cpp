#include "cyclegc/roots.hpp"

#include <format>
#include <stdexcept>
#include <utility>

#include "api/heap_core.hpp"
#include "object/cells.hpp"
#include "roots/root_scanner.hpp"

namespace cyclegc {
namespace {

using detail::AddressRange;
using detail::RootRanges;
using detail::RootScanner;

detail::HeapCore& core_behind(const Heap& heap) noexcept {
  return detail::HeapCore::of(&heap.state());
}

RootScanner& scanner_for(const Heap& heap, const char* function) {
  if (RootScanner* const scanner = core_behind(heap).scheduler.roots()) return *scanner;
  throw std::logic_error{std::format(
      "cyclegc: {} needs roots=conservative or roots=precise; this heap has roots=counted",
      function)};
}

}  // namespace

void add_roots(Heap& heap, const void* begin, const void* end) {
  scanner_for(heap, "add_roots").add(AddressRange::of(begin, end), RootRanges::Kind::data);
}

void add_stack(Heap& heap, const void* begin, const void* end) {
  scanner_for(heap, "add_stack").add(AddressRange::of(begin, end), RootRanges::Kind::stack);
}

void remove_roots(Heap& heap, const void* begin) {
  scanner_for(heap, "remove_roots").ranges.remove(reinterpret_cast<std::uintptr_t>(begin));
}

RootRange::RootRange(Heap& heap, const void* begin, const void* end) : heap_(heap), begin_(begin) {
  add_roots(heap, begin, end);
}

RootRange::~RootRange() {
  core_behind(heap_).call_host("the end of a RootRange", {}, [&] { remove_roots(heap_, begin_); });
}

void detail::call_while_away(Heap& heap, void (*function)(void*), void* context) {
  RootScanner* const scanner = core_behind(heap).scheduler.roots();
  if (scanner == nullptr || !scanner->scans_stacks()) {
    function(context);
    return;
  }
  auto body = [&](os::StackMark mark) {
    scanner->ranges.suspend(mark);
    try {
      function(context);
    } catch (...) {
      scanner->ranges.resume(mark);
      throw;
    }
    scanner->ranges.resume(mark);
  };
  os::call_below_mark(body);
}

void RootVisitor::operator()(const Object* object) const noexcept {
  scanner_.pin_exactly(reinterpret_cast<std::uintptr_t>(object));
}

void RootVisitor::scan(const void* begin, const void* end) const noexcept {
  scanner_.scan(AddressRange::of(begin, end));
}

void set_root_callback(Heap& heap, std::function<void(RootVisitor&)> callback) {
  scanner_for(heap, "set_root_callback").callback = std::move(callback);
}

bool is_pinned(const Object& object) noexcept {
  return detail::header(object).type() != 0 && detail::store_of(object).pins.contains(object);
}

std::vector<const Object*> pinned_objects(const Heap& heap) {
  std::vector<const Object*> pinned;
  detail::for_each_object(core_behind(heap), [&](const Object& object) {
    if (detail::page_of(&object).object_weight != 0 && is_pinned(object)) pinned.push_back(&object);
  });
  return pinned;
}

std::vector<std::span<const std::byte>> reserved_addresses(const Heap& heap) {
  std::vector<std::span<const std::byte>> reserved;
  if (detail::Territory* const territory = core_behind(heap).source.territory.get()) {
    territory->reserve_first_zone();
    for (const detail::Territory::Zone& zone : territory->zones()) {
      reserved.emplace_back(detail::bytes_at(zone.addresses.begin), zone.addresses.size());
    }
  }
  return reserved;
}

}  // namespace cyclegc
