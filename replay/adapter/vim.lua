-- Vim, with its usual last line: 'showmode' must be on.

local MODES = {INSERT = "insert", REPLACE = "replace", VISUAL = "visual", SELECT = "select", More = "pager"}

local function classify(screen)
  local last = screen.lines[screen.rows]
  local line = screen.lines[screen.cursor.y + 1]
  local is_on_last = screen.cursor.y == screen.rows - 1
  local mode = MODES[last:match("^%-%- (%a+)")]
  if line:match("^Press ENTER or type command") then
    return {state = "hit-enter", evidence = line}
  elseif line:match("%[%u%].*%(%u%).*:$") or line:match("%(y/n[/%w^]*%)%?") then
    return {state = "confirm", evidence = line}
  elseif not screen.alternate then
    return {state = "outside", evidence = line}
  elseif mode then
    return {state = mode, evidence = last}
  elseif last:match("^%-%- .*completion") or last:match("^%-%- %^X mode") then
    return {state = "insert", evidence = last}
  elseif is_on_last and last:match("^:") then
    return {state = "command", evidence = last}
  elseif is_on_last and last:match("^[/?]") then
    return {state = "search", evidence = last}
  end
  local message = last:match("^(E%d+: .-)  ") or last:match("^E%d+: .*")
  return {state = "normal", evidence = last, metadata = {error = message}}
end

-- Unlike Escape, this leads to normal mode from any other, and never beeps.
local TO_NORMAL = {op = "keys", keys = {"ctrl-\\", "ctrl-n"}}
local AT_REST = {op = "wait", state = {"normal", "hit-enter", "confirm", "pager", "outside"}}

local function ex(...)
  return {TO_NORMAL, {op = "send", data = ":" .. table.concat({...}, " ")}, AT_REST}
end

return {
  states = {"normal", "insert", "replace", "visual", "select", "command", "search", "hit-enter", "confirm", "pager",
            "outside"},
  classify = classify,
  intents = {
    command = ex,
    normal = function(keys) return {TO_NORMAL, {op = "send", data = keys or "", enter = false}} end,
    insert = function(text)
      assert(text, "insert needs the text")
      return {TO_NORMAL, {op = "keys", keys = {"i"}}, {op = "paste", data = text}, TO_NORMAL, AT_REST}
    end,
    save = function() return ex("write") end,
    quit = function() return {TO_NORMAL, {op = "send", data = ":qall"}} end,
  },
}
