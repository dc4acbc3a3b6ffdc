#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>

#include "shapes/programs/stage.hpp"

namespace bench::shapes {

/// A discrete-event simulation of a closed network of servers, each with a FIFO queue. A server
/// consumes its oldest message and sends a new one to a random server. Nothing is cyclic.
template <class M>
class Queues {
 public:
  explicit Queues(Stage<M>& stage) : stage_{stage}, queues_(stage.scaled(2'000)) {}

  void run() {
    for (auto& queue : queues_) queue = stage_.template make<Queue>();
    for (std::size_t i = stage_.scaled(150'000); i > 0; --i) send_message();
    for (std::size_t i = stage_.scaled(900'000); i > 0; --i) {
      std::ranges::pop_heap(events_, is_later);
      const auto event = std::move(events_.back());
      events_.pop_back();
      now_ = event->time;
      Queue& queue = *queues_[event->queue_index];
      const auto message = std::move(queue.head);
      queue.head = std::exchange(message->next, nullptr);
      if (queue.head) {
        schedule_event(event->queue_index);
      } else {
        queue.tail = nullptr;
      }
      add_message(*message);
      send_message();
    }
  }

  void digest() {
    for (const auto& queue : queues_) {
      for (const auto* link = &queue->head; *link; link = &(*link)->next) add_message(**link);
    }
  }

 private:
  struct Header : M::Object {
    Ptr<M, Header> next{};
    std::uint64_t value = 0;
  };

  struct Message : M::Object {
    Ptr<M, Message> next{};
    Ptr<M, Header> headers{};
    typename M::Text body{};
    std::uint64_t send_time = 0;
  };

  struct Queue : M::Object {
    Ptr<M, Message> head{};
    Message* tail = nullptr;
  };

  /// The completion of the message at the head of a queue. Each queue has at most one.
  struct Event : M::Object {
    using IsPointerFree = void;
    std::uint64_t time = 0;
    std::size_t queue_index = 0;
  };

  static constexpr auto is_later = [](const Ptr<M, Event>& left, const Ptr<M, Event>& right) {
    return std::tie(left->time, left->queue_index) > std::tie(right->time, right->queue_index);
  };

  void schedule_event(std::size_t queue_index) {
    auto event = stage_.template make<Event>();
    event->time = now_ + 1 + stage_.below(1'000);
    event->queue_index = queue_index;
    events_.push_back(std::move(event));
    std::ranges::push_heap(events_, is_later);
  }

  void send_message() {
    auto message = stage_.template make<Message>();
    message->send_time = now_;
    message->body = stage_.make_text(stage_.letters(16 + stage_.below(256)));
    for (std::size_t i = stage_.below(4); i > 0; --i) {
      auto header = stage_.template make<Header>();
      header->value = i;
      header->next = std::move(message->headers);
      message->headers = std::move(header);
    }
    const std::size_t queue_index = stage_.below(queues_.size());
    Queue& queue = *queues_[queue_index];
    if (!queue.head) schedule_event(queue_index);
    auto& link = queue.head ? queue.tail->next : queue.head;
    link = std::move(message);
    queue.tail = &*link;
  }

  void add_message(const Message& message) {
    stage_.add(now_ - message.send_time);
    stage_.add_text(message.body);
    for (const auto* link = &message.headers; *link; link = &(*link)->next) {
      stage_.add((*link)->value);
    }
  }

  Stage<M>& stage_;
  Roots<M, Ptr<M, Queue>> queues_;
  Roots<M, Ptr<M, Event>> events_;  ///< A binary heap with the earliest event first.
  std::uint64_t now_ = 0;
};

}  // namespace bench::shapes
