#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <tuple>
#include <type_traits>
#include <utility>

#include "cyclegc/default_heap.hpp"
#include "cyclegc/detail/captures.hpp"
#include "cyclegc/heap.hpp"

namespace cyclegc {

namespace detail {

[[noreturn]] CYCLEGC_API void throw_empty_function();

/// What a `Function` points to.
template <class Result, class... Args>
struct Callable : Object {
  using IsLibraryCell = void;

  Result (*call)(Callable& self, Args&&... args) = nullptr;
};

/// A body whose references neither a `trace` nor reflection can find may still be a lambda that
/// has captured some.
template <class Body>
using StoredBody =
    std::conditional_t<has_references<Body> || std::is_trivially_destructible_v<Body> ||
                           is_standard<Body> || (sizeof(Body) < sizeof(void*)),
                       Body, CapturingBody<Body>>;

template <class Body, class Captures, class Result, class... Args>
struct Closure final : Callable<Result, Args...> {
  template <class... Values>
  explicit Closure(Body&& code, Values&&... values)
      : body(std::move(code)), captures(std::forward<Values>(values)...) {
    this->call = &run;
  }

  static Result run(Callable<Result, Args...>& base, Args&&... args) {
    auto& self = static_cast<Closure&>(base);
    return std::apply(
        [&](auto&... held) -> Result {
          return static_cast<Result>(std::invoke(self.body, held..., std::forward<Args>(args)...));
        },
        self.captures);
  }

  void trace(auto& visit)
    requires(has_references<StoredBody<Body>> || has_references<Captures>)
  {
    if constexpr (has_references<StoredBody<Body>>) visit(body);
    if constexpr (has_references<Captures>) visit(captures);
  }

  [[no_unique_address]] StoredBody<Body> body;
  [[no_unique_address]] Captures captures;
};

}  // namespace detail

template <class Signature>
class Function;

/// A callable whose references the collector sees, unlike those in a `std::function`. Copies share
/// one closure, which is a heap object. It may be the callback of a `Weak`.
template <class Result, class... Args>
class Function<Result(Args...)> {
 public:
  constexpr Function() noexcept = default;
  constexpr Function(std::nullptr_t) noexcept {}

  /// Takes any callable, such as a lambda, and traces the references that it has captured by value.
  /// The closure goes to the heap of the first of them, or else to the default heap.
  template <class Body>
    requires(!std::same_as<Body, Function> && std::is_invocable_r_v<Result, Body&, Args...>)
  Function(Body body) {  // NOLINT(google-explicit-constructor): converts as `std::function` does
    if constexpr (std::is_pointer_v<Body> || std::is_member_pointer_v<Body> ||
                  detail::is_instance<Body, std::function>) {
      if (body == nullptr) return;
    }
    detail::HeapState* heap = nullptr;
    if constexpr (!std::is_trivially_destructible_v<Body>) {
      heap = detail::find_captured_heap(std::addressof(body), sizeof(Body) / sizeof(std::uint64_t));
    }
    make_closure(heap != nullptr ? *heap : detail::get_home(this), body);
  }

  /// The same in `heap`. A call runs `body(captures..., args...)`, with the closure's own captures
  /// as lvalues. They may be anything that `trace` can visit, such as a `std::vector` of `Ref`s.
  template <class Body, class... Captures>
  Function(Heap& heap, Body body, Captures&&... captures) {
    static_assert(std::is_invocable_r_v<Result, Body&, std::decay_t<Captures>&..., Args...>,
                  "cyclegc: a Function's body must take its captures and then its arguments, and "
                  "return its result.");
    make_closure(heap.state(), body, std::forward<Captures>(captures)...);
  }

  /// Throws `std::bad_function_call` if it is empty. The body may assign to or destroy this.
  Result operator()(Args... args) const {
    if (!closure_) detail::throw_empty_function();
    const Ref<Callable> running = closure_;
    return running->call(*running, std::forward<Args>(args)...);
  }

  [[nodiscard]] explicit operator bool() const noexcept { return static_cast<bool>(closure_); }
  /// Whether they share a closure.
  friend bool operator==(const Function&, const Function&) noexcept = default;

  void swap(Function& other) noexcept { closure_.swap(other.closure_); }
  friend void swap(Function& left, Function& right) noexcept { left.swap(right); }

  void trace(auto& visit) { visit(closure_); }

 private:
  using Callable = detail::Callable<Result, Args...>;

  template <class Body, class... Captures>
  void make_closure(detail::HeapState& heap, Body& body, Captures&&... captures) {
    using Closure = detail::Closure<Body, std::tuple<std::decay_t<Captures>...>, Result, Args...>;
    closure_ = heap.make<Closure, detail::Maker::library>(std::move(body),
                                                          std::forward<Captures>(captures)...);
  }

  Ref<Callable> closure_;
};

template <class Signature>
inline constexpr detail::MemberInfo::Kind detail::slot_kind<Function<Signature>> =
    detail::MemberInfo::Kind::ref;

}  // namespace cyclegc
