#pragma once

#include "collect/atomic_trial.hpp"

namespace cyclegc::detail {

/// Destroys cycles that hold one another through untraced references, in time linear in the heap.
/// A full collection finds only one link of such a chain. Call this after one, with nothing under
/// way. Without memory it does nothing.
void collect_hidden_chains(ObjectStore& store, AtomicTrial& trial) noexcept;

}  // namespace cyclegc::detail
