#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "shapes/programs/stage.hpp"

namespace bench::shapes {

/// A web shop with mixed lifetimes. Most requests complete at once and some are deferred, sessions
/// last until logout, and a page outlives its cache entry while a cart refers to it. A request and
/// its response form a cycle, as do a session and its cart.
template <class M>
class Server {
 public:
  explicit Server(Stage<M>& stage)
      : stage_{stage},
        user_count_{stage.scaled(30'000)},
        cached_keys_(stage.scaled(20'000)),
        deferred_(stage.scaled(2'000)) {}

  void run() {
    for (std::size_t i = stage_.scaled(350'000); i > 0; --i) {
      auto request = receive_request();
      if (stage_.below(8) == 0) std::swap(request, deferred_[stage_.below(deferred_.size())]);
      if (request) handle_request(request);
    }
  }

  void digest() {
    for (std::uint64_t user = 0; user < user_count_; ++user) {
      const auto found = state_->sessions.find(user);
      if (found == state_->sessions.end()) continue;
      const Session& session = *found->second;
      stage_.add_text(session.token);
      for (const auto& item : session.cart) stage_.add_text(item->page->content);
      if (session.last_update) stage_.add_text(session.last_update->response->body);
    }
  }

 private:
  struct Session;
  struct Request;

  struct Page : M::Object {
    typename M::Text title{}, content{};
  };

  struct CartItem : M::Object {
    Ptr<M, Session> session{};
    Ptr<M, Page> page{};
  };

  struct Session : M::Object {
    Vector<M, Ptr<M, CartItem>> cart;
    Ptr<M, Request> last_update{};
    typename M::Text token{};
    std::uint64_t user = 0;
  };

  struct Header : M::Object {
    typename M::Text name{}, value{};
  };

  struct Response : M::Object {
    Ptr<M, Request> request{};
    typename M::Text body{};
  };

  struct Request : M::Object {
    Vector<M, Ptr<M, Header>> headers;
    Ptr<M, Session> session{};
    Ptr<M, Response> response{};
  };

  struct State : M::Object {
    typename M::template Map<std::uint64_t, Ptr<M, Session>> sessions;
    typename M::template Map<std::uint64_t, Ptr<M, Page>> cache;
  };

  typename M::Text read_text(std::size_t min_length, std::size_t max_length) {
    return stage_.make_text(stage_.letters(min_length + stage_.below(max_length - min_length)));
  }

  Ptr<M, Session> open_session(std::uint64_t user) {
    auto& sessions = state_->sessions;
    if (const auto found = sessions.find(user); found != sessions.end()) return found->second;
    auto session = stage_.template make<Session>();
    session->user = user;
    session->token = read_text(32, 48);
    sessions.emplace(user, session);
    return session;
  }

  /// The cache evicts in FIFO order.
  Ptr<M, Page> fetch_page(std::uint64_t key) {
    auto& cache = state_->cache;
    if (const auto found = cache.find(key); found != cache.end()) return found->second;
    std::uint64_t& oldest_key = cached_keys_[miss_count_++ % cached_keys_.size()];
    if (cache.size() == cached_keys_.size()) cache.erase(oldest_key);
    oldest_key = key;
    auto page = stage_.template make<Page>();
    page->title = read_text(8, 64);
    page->content = read_text(128, 1'024);
    cache.emplace(key, page);
    return page;
  }

  Ptr<M, Request> receive_request() {
    auto request = stage_.template make<Request>();
    for (std::size_t i = 2 + stage_.below(5); i > 0; --i) {
      auto header = stage_.template make<Header>();
      header->name = read_text(4, 16);
      header->value = read_text(8, 64);
      request->headers.push_back(std::move(header));
    }
    request->session = open_session(stage_.below(user_count_));
    return request;
  }

  void handle_request(const Ptr<M, Request>& request) {
    for (const auto& header : request->headers) stage_.add_text(header->value);
    const auto page = fetch_page(stage_.below(1 + stage_.below(2 * cached_keys_.size())));
    Session& session = *request->session;
    request->response = stage_.template make<Response>();
    request->response->request = request;
    request->response->body = stage_.make_text(M::view(session.token), M::view(page->content));
    stage_.add_text(request->response->body);

    const std::size_t action = stage_.below(16);
    if (action == 0) {
      state_->sessions.erase(session.user);
    } else if (action < 4) {
      auto item = stage_.template make<CartItem>();
      item->session = request->session;
      item->page = page;
      session.cart.push_back(std::move(item));
      if (action == 1) session.last_update = request;
    }
  }

  Stage<M>& stage_;
  std::size_t user_count_;
  Roots<M, std::uint64_t> cached_keys_;
  Roots<M, Ptr<M, Request>> deferred_;
  Ptr<M, State> state_ = stage_.template make<State>();
  std::size_t miss_count_ = 0;
};

}  // namespace bench::shapes
