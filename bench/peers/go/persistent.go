// The counterpart of bench/shapes/programs/persistent.hpp.

package main

type treapEntry struct {
	key   int
	value string
}

type treap struct {
	left, right   *treap
	entry         *treapEntry
	key, priority int
}

func (t *treap) copyNode(s *stage, left, right *treap) *treap {
	s.countAllocation()
	return &treap{left, right, t.entry, t.key, t.priority}
}

// insertEntry returns a node that is not shared yet, so the caller may rotate it in place.
func (t *treap) insertEntry(s *stage, e *treapEntry) *treap {
	switch {
	case t == nil:
		s.countAllocation()
		return &treap{entry: e, key: e.key, priority: s.below(1 << 30)}
	case e.key == t.key:
		result := t.copyNode(s, t.left, t.right)
		result.entry = e
		return result
	case e.key < t.key:
		left := t.left.insertEntry(s, e)
		if left.priority <= t.priority {
			return t.copyNode(s, left, t.right)
		}
		left.right = t.copyNode(s, left.right, t.right)
		return left
	}
	right := t.right.insertEntry(s, e)
	if right.priority <= t.priority {
		return t.copyNode(s, t.left, right)
	}
	right.left = t.copyNode(s, t.left, right.left)
	return right
}

func mergeTreaps(s *stage, left, right *treap) *treap {
	switch {
	case left == nil:
		return right
	case right == nil:
		return left
	case left.priority > right.priority:
		return left.copyNode(s, left.left, mergeTreaps(s, left.right, right))
	}
	return right.copyNode(s, mergeTreaps(s, left, right.left), right.right)
}

func (t *treap) eraseKey(s *stage, key int) *treap {
	switch {
	case t == nil:
		return nil
	case key == t.key:
		return mergeTreaps(s, t.left, t.right)
	case key < t.key:
		return t.copyNode(s, t.left.eraseKey(s, key), t.right)
	}
	return t.copyNode(s, t.left, t.right.eraseKey(s, key))
}

func (t *treap) readValue(s *stage, key int) {
	s.step()
	switch {
	case t == nil:
	case key == t.key:
		s.addText(t.entry.value)
	case key < t.key:
		t.left.readValue(s, key)
	default:
		t.right.readValue(s, key)
	}
}

func (t *treap) addTree(s *stage) {
	if t != nil {
		t.left.addTree(s)
		s.addText(t.entry.value)
		t.right.addTree(s)
	}
}

func runPersistent(s *stage) {
	keyCount, snapshots := s.scaled(200_000), table[*treap](s.scaled(200))
	var root *treap
	s.startClock()
	for i := s.scaled(400_000); i > 0; i-- {
		key := s.below(keyCount)
		if s.below(8) == 0 {
			root = root.eraseKey(s, key)
		} else {
			s.countAllocation()
			root = root.insertEntry(s, &treapEntry{key, s.makeText(8 + s.below(56))})
		}
		if i%256 == 0 {
			snapshots[s.below(len(snapshots))] = root
		}
		if i%4 == 0 {
			snapshots[s.below(len(snapshots))].readValue(s, key)
		}
	}
	s.stop()
	root.addTree(s)
	for _, snapshot := range snapshots {
		if snapshot == nil {
			s.add(0)
		} else {
			s.add(snapshot.key)
		}
	}
}
