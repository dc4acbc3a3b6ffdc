// The counterpart of bench/shapes/programs/adjacency.hpp.

package main

import "slices"

type vertex struct {
	neighbors []*vertex
	id        int
}

type subgraph struct {
	vertices     []*vertex
	verticesByID map[int]*vertex
}

func makeVertex(s *stage, id int) *vertex {
	s.countAllocation()
	return &vertex{id: id}
}

func (v *vertex) selectNeighbor(s *stage) *vertex { return v.neighbors[s.below(len(v.neighbors))] }

func (v *vertex) addEdges(s *stage, vertices []*vertex, edgeCount int) {
	for range edgeCount {
		s.step()
		var target *vertex
		if len(v.neighbors) == 0 || s.below(2) == 0 {
			target = vertices[s.below(len(vertices))]
		} else {
			target = v.selectNeighbor(s).selectNeighbor(s)
		}
		if target != v {
			v.neighbors = append(v.neighbors, target)
			target.neighbors = append(target.neighbors, v)
		}
	}
}

func copySubgraph(s *stage, start *vertex, maxVertices int) *subgraph {
	s.countAllocation()
	result := &subgraph{verticesByID: map[int]*vertex{}}
	var queue []*vertex
	enqueueVertex := func(original *vertex) *vertex {
		queue = append(queue, original)
		clone := makeVertex(s, original.id)
		result.vertices = append(result.vertices, clone)
		result.verticesByID[original.id] = clone
		return clone
	}
	enqueueVertex(start)
	for index := 0; index < len(queue); index++ {
		clone := result.vertices[index]
		for _, neighbor := range queue[index].neighbors {
			s.step()
			found := result.verticesByID[neighbor.id]
			if found == nil {
				if len(queue) == maxVertices {
					continue
				}
				found = enqueueVertex(neighbor)
			}
			clone.neighbors = append(clone.neighbors, found)
		}
		s.add(len(clone.neighbors))
	}
	return result
}

func addNeighbors(s *stage, vertices []*vertex) {
	for _, v := range vertices {
		for _, neighbor := range v.neighbors {
			s.add(neighbor.id)
		}
	}
}

func runAdjacency(s *stage) {
	vertices, results := table[*vertex](s.scaled(150_000)), table[*subgraph](s.scaled(500))
	s.startClock()
	for index := range vertices {
		vertices[index] = makeVertex(s, index)
	}
	for _, v := range vertices {
		v.addEdges(s, vertices, 4)
	}
	nextID := len(vertices)
	for range s.scaled(80_000) {
		index := s.below(len(vertices))
		if s.below(8) == 0 {
			resultIndex := s.below(len(results))
			results[resultIndex] = copySubgraph(s, vertices[index], 8+s.below(64))
			continue
		}
		for _, neighbor := range vertices[index].neighbors {
			s.step()
			edgeIndex := slices.Index(neighbor.neighbors, vertices[index])
			neighbor.neighbors = slices.Delete(neighbor.neighbors, edgeIndex, edgeIndex+1)
		}
		vertices[index] = makeVertex(s, nextID)
		nextID++
		vertices[index].addEdges(s, vertices, 8)
	}
	s.stop()
	addNeighbors(s, vertices)
	for _, result := range results {
		if result != nil {
			addNeighbors(s, result.vertices)
		}
	}
}
