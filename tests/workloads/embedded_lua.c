// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: embedded_lua ITERATIONS on|off
 *
 * Runs LuaJIT's interpreter, and with "on" its traces, between two C functions.
 */
#include <luajit-2.1/lauxlib.h>
#include <luajit-2.1/lualib.h>

#include "workload.h"

static const char script[] =
	"local iterations, mode, call_c = ...\n"
	"jit[mode]()\n"
	"local function mix(a, b) return (a + b * 3) % 1021 end\n"
	"local sum = 0\n"
	"for round = 1, tonumber(iterations) do\n"
	"	local words = {}\n"
	"	for i = 1, 40 do sum = mix(sum, i) end\n"
	"	for i = 1, 4 do words[i] = { sum, math.cos(i), tostring(round * i) } end\n"
	"	sum = sum + #words\n"
	"	call_c()\n"
	"end\n";

KEEP_FRAME int spin_briefly(lua_State *state)
{
	for (int i = 0; i < 100; i++)
		ESCAPE(state);
	return 0;
}

KEEP_FRAME int run_script(char **arguments)
{
	lua_State *state = luaL_newstate();

	luaL_openlibs(state);
	luaL_loadstring(state, script);
	lua_pushstring(state, arguments[0]);
	lua_pushstring(state, arguments[1]);
	lua_pushcfunction(state, spin_briefly);
	return lua_pcall(state, 3, 0, 0) != 0;
}

int main(int argc, char **argv)
{
	return argc != 3 || run_script(argv + 1);
}
