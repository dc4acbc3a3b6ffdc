#pragma once

#include <pthread.h>

namespace cyclegc::detail::os {

/// Calls `Function(argument)` when this thread exits, after the destructors of its thread-local
/// variables. The thread that ends the process makes no call. A later request replaces this one.
template <void (*Function)(void*)>
void call_at_thread_exit(void* argument) noexcept {
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    ::pthread_key_create(&created, Function);
    return created;
  }();
  ::pthread_setspecific(key, argument);
}

}  // namespace cyclegc::detail::os
