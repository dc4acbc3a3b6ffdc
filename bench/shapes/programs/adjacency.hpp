#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "shapes/programs/stage.hpp"

namespace bench::shapes {

/// An undirected social graph with adjacency vectors. Vertices are replaced, and queries copy the
/// subgraph around a vertex by breadth-first search. Each discarded copy is cyclic garbage.
template <class M>
class Adjacency {
 public:
  explicit Adjacency(Stage<M>& stage)
      : stage_{stage}, vertices_(stage.scaled(150'000)), results_(stage.scaled(500)) {}

  void run() {
    for (Link& vertex : vertices_) vertex = make_vertex(next_id_++);
    for (const Link& vertex : vertices_) add_edges(vertex, 4);
    for (std::size_t i = stage_.scaled(80'000); i > 0; --i) {
      Link& vertex = vertices_[stage_.below(vertices_.size())];
      if (stage_.below(8) == 0) {
        auto& result = results_[stage_.below(results_.size())];
        result = copy_subgraph(vertex, 8 + stage_.below(64));
        continue;
      }
      for (const Link& neighbor : vertex->neighbors) {
        stage_.step();
        neighbor->neighbors.erase(std::ranges::find(neighbor->neighbors, vertex));
      }
      vertex = make_vertex(next_id_++);
      add_edges(vertex, 8);
    }
  }

  void digest() {
    for (const Link& vertex : vertices_) add_neighbors(*vertex);
    for (const auto& result : results_) {
      if (!result) continue;
      for (const Link& vertex : result->vertices) add_neighbors(*vertex);
    }
  }

 private:
  struct Vertex : M::Object {
    Vector<M, Ptr<M, Vertex>> neighbors;
    std::uint64_t id = 0;
  };
  using Link = Ptr<M, Vertex>;

  struct Subgraph : M::Object {
    Vector<M, Link> vertices;
    typename M::template Map<std::uint64_t, Link> vertices_by_id;
  };

  Link make_vertex(std::uint64_t id) {
    Link vertex = stage_.template make<Vertex>();
    vertex->id = id;
    return vertex;
  }

  /// Half of the edges go to a neighbor of a neighbor, which makes clusters.
  void add_edges(const Link& vertex, int edge_count) {
    for (; edge_count > 0; --edge_count) {
      stage_.step();
      const Link target = vertex->neighbors.empty() || stage_.below(2) == 0
                              ? vertices_[stage_.below(vertices_.size())]
                              : select_neighbor(*select_neighbor(*vertex));
      if (target == vertex) continue;
      vertex->neighbors.push_back(target);
      target->neighbors.push_back(vertex);
    }
  }

  const Link& select_neighbor(const Vertex& vertex) {
    return vertex.neighbors[stage_.below(vertex.neighbors.size())];
  }

  Ptr<M, Subgraph> copy_subgraph(const Link& start, std::size_t max_vertices) {
    auto subgraph = stage_.template make<Subgraph>();
    auto& copies = subgraph->vertices_by_id;
    Roots<M, Link> queue;
    const auto enqueue_vertex = [&](const Link& original) {
      queue.push_back(original);
      subgraph->vertices.push_back(make_vertex(original->id));
      return copies.emplace(original->id, subgraph->vertices.back()).first;
    };
    enqueue_vertex(start);
    for (std::size_t index = 0; index < queue.size(); ++index) {
      const Vertex& original = *queue[index];
      for (const Link& neighbor : original.neighbors) {
        stage_.step();
        auto found = copies.find(neighbor->id);
        if (found == copies.end()) {
          if (queue.size() == max_vertices) continue;
          found = enqueue_vertex(neighbor);
        }
        subgraph->vertices[index]->neighbors.push_back(found->second);
      }
      stage_.add(subgraph->vertices[index]->neighbors.size());
    }
    return subgraph;
  }

  void add_neighbors(const Vertex& vertex) {
    for (const Link& neighbor : vertex.neighbors) stage_.add(neighbor->id);
  }

  Stage<M>& stage_;
  Roots<M, Link> vertices_;
  Roots<M, Ptr<M, Subgraph>> results_;
  std::uint64_t next_id_ = 0;
};

}  // namespace bench::shapes
