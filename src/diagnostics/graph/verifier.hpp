#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "cyclegc/verify.hpp"
#include "diagnostics/graph/object_index.hpp"
#include "object/object_store.hpp"

namespace cyclegc::detail {

/// Gathers faults, and makes one of those that have the same cause.
class FaultList {
 public:
  using Cause = std::tuple<inspect::FaultKind, std::string, std::string>;
  [[nodiscard]] static Cause cause_of(const inspect::Fault& fault) {
    return {fault.kind, fault.type, fault.field};
  }

  /// `message` is about one example, and is kept only for the first.
  void add(inspect::FaultKind kind, std::string type, std::string field, std::string message);
  /// Adds that the `trace` of `type` does something with `field`, which `detail` follows.
  void blame(inspect::FaultKind kind, std::uint16_t type, const std::string& field,
             std::string_view verb, std::string_view detail, const Object* example);
  [[nodiscard]] std::vector<inspect::Fault> take();

 private:
  std::vector<inspect::Fault> faults_;
  std::map<Cause, std::size_t> indices_;
};

/// Checks headers, accounts and side lists. False if they are too broken for `trace` to be called.
[[nodiscard]] bool check_invariants(const ObjectStore& store, const ObjectIndex& index,
                                    FaultList& faults);

/// Checks those, and then all that every `trace` reports. False as for `check_invariants`.
bool verify_heap(const ObjectStore& store, FaultList& faults);

}  // namespace cyclegc::detail
