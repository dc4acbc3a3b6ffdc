#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "shapes/programs/stage.hpp"

namespace bench::shapes {

/// A server with many small tenants, each of which remembers its last few requests and is closed
/// after some hundred. Each has its own `M`: a heap under cyclegc, nothing where there is only one.
template <class M>
class Heaps {
 public:
  explicit Heaps(Stage<M>& stage) : stage_{stage}, tenants_(stage.scaled(1'000)) {}

  void run() {
    for (std::size_t i = stage_.scaled(600'000); i > 0; --i) {
      std::optional<Tenant>& tenant = tenants_[stage_.below(tenants_.size())];
      if (!tenant) {
        tenant.emplace();
        tenant->session = stage_.template make_in<Session>(tenant->memory);
      }
      serve(*tenant);
      if (stage_.below(200) == 0) {
        add_session(*tenant->session);
        tenant->session = nullptr;  // A conservative collector would find it in the empty slot.
        tenant.reset();
      }
    }
  }

  void digest() {
    for (const std::optional<Tenant>& tenant : tenants_) {
      if (tenant) add_session(*tenant->session);
    }
  }

 private:
  struct Request;

  struct Session : M::Object {
    std::array<Ptr<M, Request>, 16> recent{};
    std::size_t served = 0;
  };

  struct Task : M::Object {
    Ptr<M, Request> request{};
    Ptr<M, Task> next{};
    std::uint64_t number = 0;
  };

  struct Request : M::Object {
    Ptr<M, Session> session{};
    Ptr<M, Task> tasks{};
  };

  struct Tenant {
    Tenant() {}  // NOLINT(modernize-use-equals-default): `optional` asks before `Heaps` is complete

    M memory;
    Ptr<M, Session> session{};
  };

  void serve(Tenant& tenant) {
    auto request = stage_.template make_in<Request>(tenant.memory);
    request->session = tenant.session;
    for (std::size_t i = 1 + stage_.below(64); i > 0; --i) {
      auto task = stage_.template make_in<Task>(tenant.memory);
      task->request = request;
      task->number = i;
      task->next = std::move(request->tasks);
      request->tasks = std::move(task);
    }
    Session& session = *tenant.session;
    session.recent[session.served++ % session.recent.size()] = std::move(request);
  }

  void add_session(const Session& session) {
    for (const auto& request : session.recent) {
      if (!request) continue;
      const auto& second = request->tasks->next;
      stage_.add(request->session->served + (second ? second->number : 0));
    }
  }

  Stage<M>& stage_;
  Roots<M, std::optional<Tenant>> tenants_;
};

}  // namespace bench::shapes
