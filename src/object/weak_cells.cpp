#include "object/weak_cells.hpp"

#include <optional>
#include <utility>

#include "memory/refusal.hpp"
#include "object/attachments.hpp"
#include "object/object_store.hpp"

namespace cyclegc::detail {
namespace {

bool has_callback(const WeakCell& cell) noexcept {
  return header(cell).type() !=
         static_cast<std::uint16_t>(TypeBinding<WeakCell>::registered_bits() >> Header::type_shift);
}

void insert(WeakCell& cell, WeakCell*& at) noexcept {
  cell.next = std::exchange(at, &cell);
  cell.link = &at;
  if (cell.next != nullptr) cell.next->link = &cell.next;
}

}  // namespace

void WeakCells::link(WeakCell& cell, const Object& target) {
  // The shared cell stays first, where the next weak reference finds it.
  WeakCell* const shared = shared_cell(target);
  if (!Attachments::WeakSlots::prepare(&target)) throw_table_refused();
  store_.attach(target);
  insert(cell, shared != nullptr ? shared->next : Attachments::WeakSlots::at(&target));
  cell.target = const_cast<Object*>(&target);
}

void WeakCells::unlink(WeakCell& cell) noexcept {
  if (notices_end_ == &cell.next) notices_end_ = cell.link;
  *cell.link = cell.next;
  if (cell.next != nullptr) cell.next->link = cell.link;
  cell.link = nullptr;
  if (const Object* const target = std::exchange(cell.target, nullptr)) {
    Attachments::detach_if_empty(*target);
  }
}

WeakCell* WeakCells::shared_cell(const Object& target) noexcept {
  WeakCell* const first = Attachments::weak_cells_of(target);
  return first != nullptr && !has_callback(*first) ? first : nullptr;
}

bool WeakCells::clear_some(const Object& target) noexcept {
  if (!Attachments::WeakSlots::exists(&target)) return true;
  WeakCell* const& first = Attachments::WeakSlots::at(&target);
  for (std::size_t step = 0; step != shed_step && first != nullptr; ++step) {
    WeakCell& cell = *first;
    unlink(cell);
    store_.meter.done += 1 + WorkBudget::cache_miss_cost;
    if (!has_callback(cell)) continue;
    if (notices_ == nullptr) store_.request_safepoint();
    insert(cell, *notices_end_);
    notices_end_ = &cell.next;
  }
  return first == nullptr;
}

void WeakCells::deliver_one() noexcept {
  auto& notice = static_cast<Notice&>(*notices_);
  unlink(notice);
  store_.meter.done += WorkBudget::host_call_cost;
  // Where roots are scanned, the cell outlasts the last `Weak`, and the callback must not.
  if (use_count(notice) == (store_.pins.contains(notice) ? 1U : 0U)) return;
  if (const Ref<Notice> held = try_ref(&notice)) {
    std::optional<PauseProfile::Call> call;
    if (PauseProfile* const profile = store_.profile) {
      call.emplace(*profile, HostCode{HostCode::Role::callback, header(notice).type()});
    }
    store_.call_host("a weak callback", {}, [&] { notice.deliver(notice); });
    store_.pins.expire();
  }
}

WeakCell::~WeakCell() {
  if (link != nullptr) store_of(*this).weak_cells.unlink(*this);
}

void WeakCell::watch(const Object& object) { store_of(object).weak_cells.link(*this, object); }

Ref<WeakCell> shared_weak_cell(const Object& object) {
  if (!accepts_weak(object)) return nullptr;
  if (Ref<WeakCell> shared = try_ref(WeakCells::shared_cell(object))) return shared;
  Ref<WeakCell> cell = store_of(object).make<WeakCell, Maker::library>();
  ObjectStore& store = store_of(object);
  // A shared cell that is still there is dying, and makes way.
  if (WeakCell* const old = WeakCells::shared_cell(object); old != nullptr && is_dead(*old)) {
    store.weak_cells.unlink(*old);
  }
  cell->watch(object);
  return cell;
}

}  // namespace cyclegc::detail
