// The counterpart of bench/shapes/programs/closures.hpp.

package main

import "strings"

type expressionKind uint8

const (
	variableKind expressionKind = iota
	numberKind
	addKind
	subtractKind
	branchKind
	functionKind
	callKind
	letKind
)

var keywords = map[string]struct {
	kind         expressionKind
	operandCount int
}{
	"+": {addKind, 2}, "-": {subtractKind, 2}, "if": {branchKind, 3},
	"fn": {functionKind, 1}, "call": {callKind, 2}, "let": {letKind, 2},
}

type expression struct {
	operands []*expression
	name     string
	kind     expressionKind
}

type closure struct {
	function *expression
	scope    *scope
}

type scriptValue struct {
	number  int
	closure *closure
}

type binding struct {
	name  string
	value scriptValue
}

type scope struct {
	parent   *scope
	bindings []binding
}

type evaluator struct {
	*stage
	globals *scope
}

func readToken(source *string) (token string) {
	token, *source, _ = strings.Cut(*source, " ")
	return token
}

func (e *evaluator) parseExpression(source *string) *expression {
	e.countAllocation()
	token := readToken(source)
	result := &expression{name: token, kind: keywords[token].kind}
	if token == "fn" || token == "let" {
		result.name = readToken(source)
	} else if token[0] >= '0' && token[0] <= '9' {
		result.kind = numberKind
	}
	for range keywords[token].operandCount {
		result.operands = append(result.operands, e.parseExpression(source))
	}
	return result
}

func (e *evaluator) defineGlobal(name, source string) scriptValue {
	value := e.evaluateExpression(e.parseExpression(&source), e.globals)
	e.globals.bindings = append(e.globals.bindings, binding{name, value})
	return value
}

func (s *scope) findVariable(name string) scriptValue {
	for _, b := range s.bindings {
		if b.name == name {
			return b.value
		}
	}
	return s.parent.findVariable(name)
}

func (e *evaluator) callClosure(callee, argument scriptValue) scriptValue {
	function := callee.closure.function
	e.countAllocation()
	local := &scope{callee.closure.scope, []binding{{function.name, argument}}}
	return e.evaluateExpression(function.operands[0], local)
}

func (e *evaluator) evaluateExpression(x *expression, local *scope) scriptValue {
	switch x.kind {
	case numberKind:
		return scriptValue{number: int(x.name[0] - '0')}
	case variableKind:
		return local.findVariable(x.name)
	case functionKind:
		e.countAllocation()
		return scriptValue{closure: &closure{x, local}}
	}
	first := e.evaluateExpression(x.operands[0], local)
	switch x.kind {
	case addKind:
		return scriptValue{number: first.number + e.evaluateExpression(x.operands[1], local).number}
	case subtractKind:
		return scriptValue{number: first.number - e.evaluateExpression(x.operands[1], local).number}
	case callKind:
		return e.callClosure(first, e.evaluateExpression(x.operands[1], local))
	case letKind:
		local.bindings = append(local.bindings, binding{x.name, first})
	case branchKind:
		if first.number == 0 {
			return e.evaluateExpression(x.operands[2], local)
		}
	}
	return e.evaluateExpression(x.operands[1], local)
}

func runClosures(s *stage) {
	handlers := table[scriptValue](s.scaled(25_000))
	s.countAllocation()
	e := &evaluator{s, &scope{}}
	drawNumber := func(limit int) scriptValue { return scriptValue{number: s.below(limit)} }
	s.startClock()
	makeHandler := e.defineGlobal("make_handler", "fn depth let shift fn x + x depth "+
		"if depth let next call make_handler - depth 1 fn x call next call shift x shift")
	sumRange := e.defineGlobal("sum_range",
		"fn count let loop fn i if i + i call loop - i 1 0 call loop count")
	for index := range handlers {
		handlers[index] = e.callClosure(makeHandler, drawNumber(12))
	}
	for range s.scaled(200_000) {
		index := s.below(len(handlers))
		if s.below(4) == 0 {
			handlers[index] = e.callClosure(makeHandler, drawNumber(12))
		}
		s.add(e.callClosure(handlers[index], e.callClosure(sumRange, drawNumber(16))).number)
	}
	s.stop()
	for _, handler := range handlers {
		s.add(len(handler.closure.scope.bindings))
	}
}
