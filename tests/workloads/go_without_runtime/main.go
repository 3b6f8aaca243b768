// SPDX-License-Identifier: GPL-2.0

// Go code for the shadow stack, which cannot follow a scheduler. Linked with -E main.enter, it runs
// without starting the runtime, so it must not allocate or rely on a package's initialization.
package main

import (
	"bytes"
	"crypto/md5"
	"hash/adler32"
	"math"
	"sort"
	"strconv"
	"unicode/utf8"
)

type numberList [300]int

var (
	goroutine [256]uint32
	numbers   numberList
	buffer    [8192]byte
	checksum  uint64
)

func (list *numberList) Len() int           { return len(list) }
func (list *numberList) Less(i, j int) bool { return list[i] < list[j] }
func (list *numberList) Swap(i, j int)      { list[i], list[j] = list[j], list[i] }

// The size of this frame does not fit in an immediate offset.
//
//go:noinline
func sumInLargeFrame(text []byte) uint64 {
	var counts [2000]uint32
	for _, character := range text {
		counts[character]++
	}
	return uint64(counts['1']) + uint64(adler32.Checksum(text))
}

func exercise() {
	for round := 1; round <= 20; round++ {
		text := buffer[:0]
		for i := range numbers {
			numbers[i] = round * i * 7919 % 1009
		}
		sort.Sort(&numbers)
		sort.Stable(&numbers)
		for _, number := range numbers[:60] {
			text = strconv.AppendFloat(text, math.Sin(float64(number)), 'g', -1, 64)
			text = strconv.AppendInt(text, int64(number)<<33/int64(round), 7+round)
			text = strconv.AppendQuoteRuneToASCII(text, rune(number*round))
		}
		checksum += sumInLargeFrame(text) + uint64(md5.Sum(text)[0])
		checksum += uint64(utf8.RuneCount(text) + bytes.Index(text, text[900:940]))
	}
}

func enter()

func main() { enter() }
