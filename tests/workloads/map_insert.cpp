// SPDX-License-Identifier: GPL-2.0
/*
 * Nearly all the time is spent in std::map internals, which two methods reach
 * through the same function. Only a call graph shows which of them is slow.
 * Runs until it is killed.
 */
#include <map>

class Worker {
public:
	void short_method();
	void long_method();

private:
	std::map<int, int> seed;
};

/* Optimised builds must keep the frames that the call graph is meant to show. */
#define KEEP_FRAME __attribute__((noinline))

static KEEP_FRAME void insert_keys(std::map<int, int> map, int count)
{
	for (int key = 0; key < count; key++)
		map[key] = key;
}

KEEP_FRAME void Worker::short_method()
{
	insert_keys(seed, 100);
}

KEEP_FRAME void Worker::long_method()
{
	insert_keys(seed, 10000);
}

int main()
{
	Worker job;

	for (;;) {
		job.short_method();
		job.long_method();
	}
}
