-- SPDX-License-Identifier: GPL-2.0
-- Workload for Lua: the compiler, tables, patterns, errors, coroutines and garbage collection.
local words = {}
for n = 1, 600 do
	local square = load(("local n = ... return n * n %% %d + math.sin(n)"):format(n + 7))
	words[n] = ("%x:%5.2f"):format(n * 7919, square(n)):gsub("%d+", string.reverse)
end
table.sort(words, function(a, b) return a:upper() < b:upper() end)

local lengths = setmetatable({}, { __index = function(_, word) return utf8.len(word) end })
local next_length = coroutine.wrap(function()
	for word in table.concat(words, " "):gmatch("%S+") do
		coroutine.yield(lengths[word])
	end
end)
for length in next_length do
	assert(not pcall(error, { string.unpack("i4", string.pack("i4", length)) }))
end
assert(not load("return ("))
collectgarbage()
