#pragma once

// A fault injector for `os::map`, on every platform. tests/setup/mapping_limit.cpp defines it.

namespace cyclegc::detail::os {

/// On this thread, lets `allowed_count` more calls of `map` succeed. A negative count allows all.
void limit_maps(long allowed_count) noexcept;

}  // namespace cyclegc::detail::os
