#pragma once

#include "cyclegc/detail/edge_sink.hpp"

namespace cyclegc::detail {

/// The `TypeOps::trace` of every type that `is_traced_by_table`.
Edge* trace_by_table(Object& object, EdgeRoom room, EdgeSink& sink, bool takes) noexcept;

}  // namespace cyclegc::detail
