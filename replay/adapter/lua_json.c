#include "replay/adapter/lua_json.h"

#include <lauxlib.h>
#include <math.h>

/* A table may hold itself, or another one many times over. */
enum { DEEPEST = 16, MAX_BYTES = 1000000, BYTES_OF_A_VALUE = 16, SLOTS_A_LEVEL = 4 };

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the values that we make ourselves */
void lua_push_json(lua_State *lua, const cJSON *value)
{
    luaL_checkstack(lua, SLOTS_A_LEVEL, NULL);
    lua_Integer whole;
    if (cJSON_IsString(value)) {
        lua_pushstring(lua, value->valuestring);
    } else if (cJSON_IsNumber(value) && value->valuedouble == floor(value->valuedouble) &&
               lua_numbertointeger(value->valuedouble, &whole)) {
        lua_pushinteger(lua, whole);
    } else if (cJSON_IsNumber(value)) {
        lua_pushnumber(lua, value->valuedouble);
    } else if (cJSON_IsBool(value)) {
        lua_pushboolean(lua, cJSON_IsTrue(value));
    } else if (cJSON_IsArray(value) || cJSON_IsObject(value)) {
        lua_newtable(lua);
        lua_Integer index = 0;
        for (const cJSON *item = value->child; item; item = item->next) {
            lua_push_json(lua, item);
            if (item->string)
                lua_setfield(lua, -2, item->string);
            else
                lua_rawseti(lua, -2, ++index);
        }
    } else {
        lua_pushnil(lua);
    }
}

static cJSON *convert(lua_State *lua, int depth, int64_t *room);

/* Takes the value off the stack. */
/* NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST */
static bool add_member(lua_State *lua, cJSON *parent, const char *key, int depth, int64_t *room)
{
    *room -= key ? (int64_t)strlen(key) : 0;
    cJSON *item = convert(lua, depth + 1, room);
    lua_pop(lua, 1);
    return item &&
           (key ? cJSON_AddItemToObject(parent, key, item) : cJSON_AddItemToArray(parent, item));
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST */
static cJSON *convert_table(lua_State *lua, int depth, int64_t *room)
{
    lua_Integer length = (lua_Integer)lua_rawlen(lua, -1);
    cJSON *table = length > 0 ? cJSON_CreateArray() : cJSON_CreateObject();
    int top = lua_gettop(lua);
    bool ok = true;
    for (lua_Integer i = 1; ok && i <= length; i++) {
        lua_rawgeti(lua, top, i);
        ok = add_member(lua, table, NULL, depth, room);
    }
    lua_pushnil(lua);
    while (ok && length == 0 && lua_next(lua, top))
        ok = lua_type(lua, -2) == LUA_TSTRING &&
             add_member(lua, table, lua_tostring(lua, -2), depth, room);
    lua_settop(lua, top);
    if (ok)
        return table;
    cJSON_Delete(table);
    return NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST */
static cJSON *convert(lua_State *lua, int depth, int64_t *room)
{
    int type = lua_type(lua, -1);
    size_t length = type == LUA_TSTRING ? lua_rawlen(lua, -1) : 0;
    *room -= BYTES_OF_A_VALUE + (int64_t)length;
    if (*room < 0 || depth > DEEPEST || !lua_checkstack(lua, SLOTS_A_LEVEL))
        return NULL;
    switch (type) {
    case LUA_TNIL:
        return cJSON_CreateNull();
    case LUA_TBOOLEAN:
        return cJSON_CreateBool(lua_toboolean(lua, -1));
    case LUA_TNUMBER:
        return cJSON_CreateNumber(lua_tonumber(lua, -1));
    case LUA_TSTRING:
        return strlen(lua_tostring(lua, -1)) == length ? cJSON_CreateString(lua_tostring(lua, -1))
                                                       : NULL;
    case LUA_TTABLE:
        return convert_table(lua, depth, room);
    default:
        return NULL;
    }
}

cJSON *lua_top_to_json(lua_State *lua)
{
    return convert(lua, 0, &(int64_t){MAX_BYTES});
}
