#include "object/finalizers.hpp"

#include "object/cells.hpp"
#include "object/object_store.hpp"

namespace cyclegc::detail {
namespace {

// What a finalizer drops dies at once, so that a long one does not pile up garbage. Past this
// depth it is queued instead, so that a chain of finalizers uses constant stack.
constexpr unsigned most_nested = 3;

}  // namespace

void Finalizers::finalize(Object& object) noexcept {
  Header& state = header(object);
  state.bits &= ~Header::finalizable;
  retain(object);
  store_.meter.done += WorkBudget::host_call_cost;
  if (defers) {
    store_.awaiting_finalizer.add(&object);
    return;
  }
  const ReleaseScope hold{store_.releases, /*queues=*/depth_ >= most_nested};
  run(object);
  if (!state.is_immortal()) --state.count;
}

std::size_t Finalizers::run_deferred(std::size_t most) noexcept {
  std::size_t ran = 0;
  for (; ran != most && !store_.awaiting_finalizer.empty(); ++ran) {
    const CellBatch batch = store_.awaiting_finalizer.take(1);
    Object& object = object_in(*batch.page, batch.word * 64 + lowest_bit(batch.cells));
    run(object);
    // Re-arming counts only for the resurrected.
    if (use_count(object) == 1) header(object).bits &= ~Header::finalizable;
    release(object);
  }
  if (store_.weak_cells.has_notices()) store_.request_safepoint();
  return ran;
}

void Finalizers::run(Object& object) noexcept {
  ++depth_;
  store_.call_host("the finalizer of ", type_name(object),
                   [&] { store_.ops_to_call(object).finalize(object); });
  --depth_;
  store_.pins.expire();
}

}  // namespace cyclegc::detail
