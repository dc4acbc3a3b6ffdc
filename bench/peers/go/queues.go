// The counterpart of bench/shapes/programs/queues.hpp.

package main

import "container/heap"

type messageHeader struct {
	next  *messageHeader
	value int
}

type message struct {
	next     *message
	headers  *messageHeader
	body     string
	sendTime int
}

type messageQueue struct{ head, tail *message }

type event struct{ time, queueIndex int }

// eventHeap implements heap.Interface, with the earliest event first.
type eventHeap []*event

func (h eventHeap) Len() int      { return len(h) }
func (h eventHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *eventHeap) Push(e any)   { *h = append(*h, e.(*event)) }

func (h eventHeap) Less(i, j int) bool {
	return h[i].time < h[j].time || h[i].time == h[j].time && h[i].queueIndex < h[j].queueIndex
}

func (h *eventHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

type simulation struct {
	*stage
	queues []*messageQueue
	events eventHeap
	now    int
}

func (s *simulation) scheduleEvent(queueIndex int) {
	s.countAllocation()
	heap.Push(&s.events, &event{s.now + 1 + s.below(1_000), queueIndex})
}

func (s *simulation) sendMessage() {
	s.countAllocation()
	m := &message{sendTime: s.now, body: s.makeText(16 + s.below(256))}
	for i := s.below(4); i > 0; i-- {
		s.countAllocation()
		m.headers = &messageHeader{m.headers, i}
	}
	queueIndex := s.below(len(s.queues))
	queue := s.queues[queueIndex]
	if queue.head == nil {
		s.scheduleEvent(queueIndex)
		queue.head = m
	} else {
		queue.tail.next = m
	}
	queue.tail = m
}

func (s *simulation) addMessage(m *message) {
	s.add(s.now - m.sendTime)
	s.addText(m.body)
	for header := m.headers; header != nil; header = header.next {
		s.add(header.value)
	}
}

func runQueues(base *stage) {
	s := &simulation{stage: base, queues: table[*messageQueue](base.scaled(2_000))}
	s.startClock()
	for index := range s.queues {
		s.countAllocation()
		s.queues[index] = &messageQueue{}
	}
	for range s.scaled(150_000) {
		s.sendMessage()
	}
	for range s.scaled(900_000) {
		e := heap.Pop(&s.events).(*event)
		s.now = e.time
		queue := s.queues[e.queueIndex]
		m := queue.head
		queue.head, m.next = m.next, nil
		if queue.head != nil {
			s.scheduleEvent(e.queueIndex)
		} else {
			queue.tail = nil
		}
		s.addMessage(m)
		s.sendMessage()
	}
	s.stop()
	for _, queue := range s.queues {
		for m := queue.head; m != nil; m = m.next {
			s.addMessage(m)
		}
	}
}
