/* Values between JSON and Lua. */
#ifndef REPLAY_ADAPTER_LUA_JSON_H
#define REPLAY_ADAPTER_LUA_JSON_H

#include <lua.h>

#include "formats/json/json.h"

/* null is nil, and a whole number an integer. May raise a Lua error. */
void lua_push_json(lua_State *lua, const cJSON *value);

/* The value on top of the stack; NULL if it is no data, or too much. A list is an array. */
cJSON *lua_top_to_json(lua_State *lua);

#endif
