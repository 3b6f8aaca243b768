// SPDX-License-Identifier: GPL-2.0

// Workload for Go: goroutines, channels, stack growth, garbage collection and cgo.
// The argument is the iteration count.
package main

/*
__attribute__((noipa)) void spin_in_c(void)
{
	for (int i = 0; i < 300; i++)
		__asm__ volatile("");
}
*/
import "C"

import (
	"fmt"
	"os"
	"sort"
	"strconv"
)

type node struct{ left, right *node }

var checksum int

// Go addresses a global variable through r11.
//
//go:noinline
func spin() {
	for i := 0; i < 20; i++ {
		checksum += i
	}
}

// Much of its time is in the stack check that precedes the prologue.
//
//go:noinline
func inner() { spin(); checksum++ }

//go:noinline
func outer() {
	for i := 0; i < 100; i++ {
		inner()
	}
}

// The size of this frame does not fit in an immediate offset.
//
//go:noinline
func useLargeFrame(index int) int {
	var words [1500]int
	words[index%len(words)] = index
	outer()
	return words[checksum&1]
}

//go:noinline
func callC() {
	for i := 0; i < 10; i++ {
		C.spin_in_c()
	}
}

func buildTree(depth int) *node {
	if depth == 0 {
		return nil
	}
	return &node{buildTree(depth - 1), buildTree(depth - 1)}
}

func runWorker(requests <-chan int, results chan<- int) {
	for request := range requests {
		words := map[string]*node{}
		var keys []string
		for i := 0; i < 10; i++ {
			keys = append(keys, fmt.Sprintf("%x:%d", request*i, i))
			words[keys[i]] = buildTree(6)
		}
		sort.Strings(keys)
		callC()
		results <- len(words) + useLargeFrame(request)
	}
}

func main() {
	count, _ := strconv.Atoi(os.Args[1])
	requests, results := make(chan int, 8), make(chan int, count)
	for i := 0; i < 4; i++ {
		go runWorker(requests, results)
	}
	for i := 0; i < count; i++ {
		requests <- i
	}
	for i := 0; i < count; i++ {
		checksum += <-results
	}
}
