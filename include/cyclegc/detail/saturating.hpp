#pragma once

#include <numeric>

// C++26's saturating arithmetic. GCC 15, the newest cross compiler, has it under its draft names.

namespace cyclegc::detail {

#if __cpp_lib_saturation_arithmetic >= 202603L
using std::saturating_add;
using std::saturating_mul;
using std::saturating_sub;
#else
template <class T>
constexpr T saturating_add(T left, T right) noexcept {
  return std::add_sat(left, right);
}
template <class T>
constexpr T saturating_mul(T left, T right) noexcept {
  return std::mul_sat(left, right);
}
template <class T>
constexpr T saturating_sub(T left, T right) noexcept {
  return std::sub_sat(left, right);
}
#endif

}  // namespace cyclegc::detail
