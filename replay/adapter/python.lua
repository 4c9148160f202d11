-- Python's interactive interpreter, and pdb.

-- The nearest row above the cursor that has text, and its number.
local function row_above(screen)
  for y = screen.cursor.y, 1, -1 do
    if screen.lines[y] ~= "" then return screen.lines[y], y end
  end
  return "", 0
end

-- What was raised, if the output before the prompt ends in a traceback.
local function exception(screen)
  local line, y = row_above(screen)
  local name = line:match("^([%a_][%w_.]*):") or line:match("^([%a_][%w_.]*)$")
  for above = y - 1, 1, -1 do
    local earlier = screen.lines[above]
    if earlier:match("^>>>") then break end
    if name and earlier:match('^  File ".*", line %d+') then return line end
  end
end

local function classify(screen)
  local line = screen.lines[screen.cursor.y + 1]
  if line == ">>>" then
    return {state = "ready", evidence = line, metadata = {exception = exception(screen)}}
  elseif line:match("^>>> ") then
    return {state = "editing", evidence = line}
  elseif line == "..." or line:match("^%.%.%. ") then
    return {state = "continuation", evidence = line}
  elseif line:match("^%(Pdb%)") then
    return {state = "debugger", evidence = line}
  elseif line:match("^help>") then
    return {state = "help", evidence = line}
  elseif screen.alternate or line == ":" or line:match("^%(END%)") or line:match("^%-%-More%-%-") then
    return {state = "pager", evidence = line}
  elseif line:match("[:?>]$") and screen.cursor.x > utf8.len(line) then
    return {state = "input", evidence = line}
  end
  return {state = "busy", evidence = line ~= "" and line or row_above(screen)}
end

local function eval(code)
  assert(code, "eval needs the code")
  -- One line has no block to close, and nothing for an editor to indent.
  if code:find("\n") or code:match("^%a+ .*:") then
    local escaped = code:gsub('[%c"\\]', function(c) return ("\\x%02x"):format(c:byte()) end)
    code = 'exec("' .. escaped .. '")'
  end
  return {{op = "send", data = code}, {op = "wait", state = {"ready", "continuation", "debugger", "input", "pager"}}}
end

return {
  states = {"ready", "editing", "continuation", "busy", "input", "debugger", "help", "pager"},
  classify = classify,
  intents = {
    eval = eval,
    interrupt = function() return {{op = "keys", keys = {"ctrl-c"}}, {op = "wait", state = {"ready", "debugger"}}} end,
    quit = function() return {{op = "send", data = "raise SystemExit"}, {op = "wait", exit = true}} end,
  },
}
