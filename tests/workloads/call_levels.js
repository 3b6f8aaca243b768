// SPDX-License-Identifier: GPL-2.0
// Workload for Node.js: a known call chain, objects, regular expressions and JSON.
// The argument is the iteration count.
"use strict";
let checksum = 0;

function spin(count) {
	for (let i = 0; i < count; i++)
		checksum = (checksum + i) & 0xffff;
}

function inner(count) { spin(count); checksum++; }
function middle(count) { inner(count); checksum++; }

function outer() {
	for (let i = 0; i < 300; i++)
		middle(20);
}

function countWords(round) {
	const words = Array.from({ length: 50 }, (_, index) => `${(round * index).toString(16)}:${index}`);
	const counts = new Map();

	for (const word of words.sort())
		counts.set(word.replace(/\d+:/, ""), { word, value: Math.sin(round) });
	return JSON.parse(JSON.stringify([...counts])).length;
}

for (let round = 0; round < Number(process.argv[2]); round++) {
	outer();
	checksum += countWords(round);
}
