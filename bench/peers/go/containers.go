// The counterpart of bench/shapes/programs/containers.hpp.

package main

import (
	"strconv"
	"strings"
)

const attributeNameLength = 6

type element struct {
	parent     *element
	children   []*element
	attributes map[string]string
	name, text string
}

func formatKey(index int) string { return "/services/configuration/" + strconv.Itoa(index) }

func (e *element) setAttribute(s *stage) {
	s.step()
	if e.attributes == nil {
		e.attributes = map[string]string{}
	}
	name := strings.Clone(s.letters(attributeNameLength))
	e.attributes[name] = strings.Clone(s.letters(1 + s.below(40)))
}

func makeElementTree(s *stage, parent *element, elementCount int) *element {
	s.countAllocation()
	e := &element{parent: parent}
	e.name = strings.Clone(s.letters(3 + s.below(16)))
	e.text = strings.Clone(s.letters(s.below(64)))
	for range s.below(4) {
		e.setAttribute(s)
	}
	for remaining := elementCount - 1; remaining > 0; {
		size := 1 + s.below(min(remaining, elementCount/2))
		e.children = append(e.children, makeElementTree(s, e, size))
		remaining -= size
	}
	return e
}

func (e *element) selectDescendant(s *stage) **element {
	s.step()
	child := &e.children[s.below(len(e.children))]
	if len((*child).children) == 0 || s.below(4) == 0 {
		return child
	}
	return (*child).selectDescendant(s)
}

func (e *element) resolveAttribute(s *stage) {
	name, path := s.letters(attributeNameLength), ""
	for ; e != nil; e = e.parent {
		s.step()
		path = "/" + e.name + path
		if value, found := e.attributes[name]; found {
			s.add(len(value))
			break
		}
	}
	s.add(len(path))
}

func (e *element) addTree(s *stage) {
	length := len(e.name) + len(e.text)
	for name, value := range e.attributes {
		length += len(name) + len(value)
	}
	s.add(length)
	for _, child := range e.children {
		child.addTree(s)
	}
}

func runContainers(s *stage) {
	documentCount := s.scaled(1_500)
	s.countAllocation()
	documents := map[string]*element{}
	makeDocument := func() *element { return makeElementTree(s, nil, 20+s.below(120)) }
	s.startClock()
	for index := range documentCount {
		documents[formatKey(index)] = makeDocument()
	}
	for range s.scaled(100_000) {
		key := formatKey(s.below(documentCount))
		action := s.below(10)
		if action == 0 {
			documents[key] = makeDocument()
			continue
		}
		switch subtree := documents[key].selectDescendant(s); {
		case action < 3:
			*subtree = makeElementTree(s, (*subtree).parent, 1+s.below(8))
		case action < 5:
			(*subtree).setAttribute(s)
		default:
			(*subtree).resolveAttribute(s)
		}
	}
	s.stop()
	for index := range documentCount {
		documents[formatKey(index)].addTree(s)
	}
}
