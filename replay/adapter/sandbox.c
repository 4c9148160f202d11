#include "replay/adapter/sandbox.h"

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <math.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

#include "formats/base/text.h"
#include "formats/json/json.h"

/* Values between JSON and Lua. */

/* A table may hold itself, or another one many times over. */
enum { DEEPEST = 16, MAX_BYTES = 1000000, BYTES_OF_A_VALUE = 16, SLOTS_A_LEVEL = 4 };

/* null is nil, and a whole number an integer. May raise a Lua error. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the values that we make ourselves */
static void lua_push_json(lua_State *lua, const cJSON *value)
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

/* The value on top of the stack; NULL if it is no data, or too much. A list is an array. */
static cJSON *lua_top_to_json(lua_State *lua)
{
    return convert(lua, 0, &(int64_t){MAX_BYTES});
}

#define CHUNK "adapter"

struct sandbox {
    const cJSON *request;
    volatile int *line;
    size_t bytes;
};

static struct sandbox *sandbox_of(lua_State *lua)
{
    void *user;
    lua_getallocf(lua, &user);
    return user;
}

static void *allocate(void *user, void *block, size_t old_size, size_t size)
{
    struct sandbox *sandbox = user;
    size_t others = sandbox->bytes - (block ? old_size : 0);
    if (size > (size_t)ADAPTER_MEGABYTES * 1000000 - others)
        return NULL;
    sandbox->bytes = others + size;
    if (size > 0)
        return mem_checked(realloc(block, size));
    free(block);
    return NULL;
}

static void note_line(lua_State *lua, lua_Debug *activation)
{
    *sandbox_of(lua)->line = activation->currentline;
}

static void open_pure_libraries(lua_State *lua)
{
    static const luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base},
                                         {LUA_STRLIBNAME, luaopen_string},
                                         {LUA_TABLIBNAME, luaopen_table},
                                         {LUA_MATHLIBNAME, luaopen_math},
                                         {LUA_UTF8LIBNAME, luaopen_utf8}};
    static const char *const impure[] = {"dofile", "loadfile", "load",
                                         "print",  "warn",     "collectgarbage"};
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true);
    for (size_t i = 0; i < COUNT_OF(impure); i++) {
        lua_pushnil(lua);
        lua_setglobal(lua, impure[i]);
    }
}

/* Makes a table of the `states` that the adapter on top of the stack lists, and its intents. */
static int describe(lua_State *lua)
{
    int adapter = lua_gettop(lua);
    lua_newtable(lua);
    if (lua_getfield(lua, adapter, "states") != LUA_TTABLE && !lua_isnil(lua, -1))
        return luaL_error(lua, "states must be a list of names");
    lua_setfield(lua, -2, "states");
    lua_newtable(lua);
    int names = lua_gettop(lua);
    bool has_intents = lua_getfield(lua, adapter, "intents") == LUA_TTABLE;
    for (lua_pushnil(lua); has_intents && lua_next(lua, names + 1); lua_pop(lua, 1)) {
        if (lua_type(lua, -2) != LUA_TSTRING || !lua_isfunction(lua, -1))
            continue;
        lua_pushvalue(lua, -2);
        lua_rawseti(lua, names, (lua_Integer)lua_rawlen(lua, names) + 1);
    }
    lua_settop(lua, names);
    lua_setfield(lua, -2, "intents");
    return 1;
}

static int load_adapter(lua_State *lua)
{
    const char *source = json_text(sandbox_of(lua)->request, "source");
    open_pure_libraries(lua);
    if (luaL_loadbufferx(lua, source, strlen(source), "=" CHUNK, "t") != LUA_OK)
        return lua_error(lua);
    lua_call(lua, 0, 1);
    if (!lua_istable(lua, -1) || lua_getfield(lua, -1, "classify") != LUA_TFUNCTION)
        return luaL_error(lua, "it must return a table with the function classify");
    lua_pop(lua, 1);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, LUA_REGISTRYINDEX, CHUNK);
    return describe(lua);
}

static int classify(lua_State *lua)
{
    lua_getfield(lua, LUA_REGISTRYINDEX, CHUNK);
    lua_getfield(lua, -1, "classify");
    lua_push_json(lua, json_get(sandbox_of(lua)->request, "screen"));
    lua_call(lua, 1, 1);
    if (!lua_istable(lua, -1) || lua_getfield(lua, -1, "state") != LUA_TSTRING ||
        lua_rawlen(lua, -1) == 0)
        return luaL_error(lua, "classify must return a table with a state, which is a string");
    lua_pop(lua, 1);
    return 1;
}

/* The table is on top of the stack. */
static int refuse_intent(lua_State *lua, const char *name)
{
    int intents = lua_gettop(lua);
    lua_pushfstring(lua, "there is no intent '%s'; it has:", name);
    for (lua_pushnil(lua); lua_istable(lua, intents) && lua_next(lua, intents); lua_pop(lua, 1)) {
        if (lua_type(lua, -2) != LUA_TSTRING)
            continue;
        lua_pushfstring(lua, "%s %s", lua_tostring(lua, intents + 1), lua_tostring(lua, -2));
        lua_replace(lua, intents + 1);
    }
    *sandbox_of(lua)->line = 0;
    lua_settop(lua, intents + 1);
    return lua_error(lua);
}

static int plan_intent(lua_State *lua)
{
    const cJSON *request = sandbox_of(lua)->request;
    const char *name = json_text(request, "intent");
    lua_getfield(lua, LUA_REGISTRYINDEX, CHUNK);
    if (lua_getfield(lua, -1, "intents") != LUA_TTABLE)
        return refuse_intent(lua, name);
    if (lua_getfield(lua, -1, name) != LUA_TFUNCTION) {
        lua_pop(lua, 1);
        return refuse_intent(lua, name);
    }
    const cJSON *argument;
    cJSON_ArrayForEach (argument, json_get(request, "args"))
        lua_push_json(lua, argument);
    lua_call(lua, cJSON_GetArraySize(json_get(request, "args")), 1);
    return lua_istable(lua, -1) ? 1 : luaL_error(lua, "an intent must return a list of requests");
}

static void add_error(cJSON *answer, const char *message, int line)
{
    int64_t named;
    const char *rest = text_after(scan_count(text_after(message, CHUNK ":"), &named), ": ");
    json_add_count(answer, "line", rest ? named : line);
    json_add_text(answer, "error", rest ? rest : message);
}

/* A pattern can match for ever inside one instruction, where no hook of Lua's gets a turn. */
static void limit_processor_time(int seconds)
{
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
}

static void answer(lua_State *lua, lua_CFunction work, FILE *answers)
{
    cJSON *answer = cJSON_CreateObject();
    limit_processor_time(ADAPTER_SECONDS);
    lua_pushcfunction(lua, work);
    int status = lua_pcall(lua, 0, 1, 0);
    cJSON *value = status == LUA_OK ? lua_top_to_json(lua) : NULL;
    int line = *sandbox_of(lua)->line;
    if (value)
        cJSON_AddItemToObject(answer, "value", value);
    else if (status == LUA_OK)
        add_error(answer, "what it returns must be plain data with no NUL, and at most 1 MB", line);
    else if (status == LUA_ERRMEM)
        add_error(answer, "it needs more memory than the limit of 64 MB", line);
    else
        add_error(answer, lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "an error",
                  line);
    lua_settop(lua, 0);
    struct buf text = {0};
    json_write_line(&text, answer);
    buf_flush(&text, answers);
    fflush(answers);
    buf_free(&text);
    cJSON_Delete(answer);
    limit_processor_time(0);
}

static lua_CFunction work_for(const cJSON *request)
{
    if (json_text(request, "source"))
        return load_adapter;
    return json_get(request, "screen") ? classify : plan_intent;
}

void sandbox_serve(volatile int *line)
{
    FILE *requests = mem_checked(fdopen(STDIN_FILENO, "r"));
    FILE *answers = mem_checked(fdopen(STDOUT_FILENO, "w"));
    struct sandbox sandbox = {0};
    sandbox.line = line;
    lua_State *lua = mem_checked(lua_newstate(allocate, &sandbox));
    lua_sethook(lua, note_line, LUA_MASKLINE, 0);
    char *text = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getline(&text, &capacity, requests)) > 0;) {
        cJSON *request = json_parse(text, length);
        sandbox.request = request;
        answer(lua, work_for(request), answers);
        cJSON_Delete(request);
    }
    free(text);
}
