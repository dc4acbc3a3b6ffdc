// The heap shapes under Go's collector, with its default settings.
// The output is that of bench/shapes/workload/outcome.hpp.
package main

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"strconv"
	"strings"
)

// A program prepares, calls startClock, works, calls stop and adds what survives to the checksum.
var programs = map[string]func(*stage){
	"gcbench":      runGcBench[noParent],
	"gcbench-back": runGcBench[oneParent],
	"splay":        func(s *stage) { runSplay(s, false) },
	"splay-back":   func(s *stage) { runSplay(s, true) },
	"dom":          runDom,
	"lru":          runLru,
	"compiler":     runCompiler,
	"strings":      runStrings,
	"heaps":        runHeaps,
	"closures":     runClosures,
	"persistent":   runPersistent,
	"adjacency":    runAdjacency,
	"containers":   runContainers,
	"queues":       runQueues,
	"server":       runServer,
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	if len(os.Args) == 2 && os.Args[1] == "version" {
		fmt.Println("Go", strings.TrimPrefix(runtime.Version(), "go"))
		return
	}
	if len(os.Args) != 3 {
		log.Fatal("usage: shapes_go SHAPE SCALE")
	}
	shape, s := os.Args[1], newStage(must(strconv.ParseFloat(os.Args[2], 64)))
	switch {
	case patterns[shape] != nil:
		runPattern(s, patterns[shape])
	case programs[shape] != nil:
		s.reserve(s.scaled(50_000_000) + 100_000)
		programs[shape](s)
	default:
		log.Fatal("no such shape under Go: ", shape)
	}
	s.printOutcome(s.checksum)
}
