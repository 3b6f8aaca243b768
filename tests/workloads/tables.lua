-- SPDX-License-Identifier: GPL-2.0
-- Workload for Lua: calls, tables, patterns, sorting and garbage collection.
-- The argument is the iteration count.
local function build_tree(depth)
	return depth == 0 and {} or { build_tree(depth - 1), build_tree(depth - 1) }
end

for _ = 1, tonumber(arg[1]) do
	local words = {}
	for n = 1, 1500 do
		words[n] = ("%x:%5.2f"):format(n * 7919, math.sin(n)):gsub("%d+", string.reverse)
	end
	table.sort(words, function(a, b) return a:upper() < b:upper() end)
	print(#table.concat(words), #build_tree(13), pcall(error, "raised"))
end
