-- The GNU debugger's command line.

-- What a row says of the program, if anything.
local function event_of(line)
  local code = line:match("^%[Inferior %d+ .* exited with code (%d+)%]")
  if code or line:match("^%[Inferior %d+ .* exited normally%]") then
    return "exited", {exitCode = code and tonumber(code, 8) or 0}
  end
  local fatal = line:match("^Program terminated with signal (SIG%w+)")
  if fatal or line:match("^%[Inferior %d+ .* killed%]") then return "exited", {signal = fatal} end
  local signal = line:match("^Program received signal (SIG%w+)") or line:match("^Thread .* received signal (SIG%w+)")
  if signal then return "stopped", {signal = signal} end
  local number = line:match("^[%w \".]*[Bb]reakpoint (%d+)[.%d]*, ")
  if number then
    local file, at = line:match(" at (%S+):(%d+)$")
    return "stopped", {breakpoint = tonumber(number), file = file, line = tonumber(at)}
  end
end

-- The state is always ready at the prompt; what became of the program is told while that shows.
local function last_event(screen)
  for y = screen.cursor.y, 1, -1 do
    local program, metadata = event_of(screen.lines[y])
    if program then
      metadata.program = program
      return metadata
    end
  end
end

local function classify(screen)
  local line = screen.lines[screen.cursor.y + 1]
  -- A long question wraps.
  local ending = (screen.lines[screen.cursor.y] or "") .. line
  if line == "(gdb)" then
    return {state = "ready", evidence = line, metadata = last_event(screen)}
  elseif line:match("^%(gdb%) ") then
    return {state = "editing", evidence = line}
  elseif line ~= "" and ending:match("%(%[?y%]? ?or ?%[?n%]?%)$") then
    return {state = "confirm", evidence = line}
  elseif line ~= "" and ending:match("without ?paging%-%-$") then
    return {state = "pager", evidence = line}
  elseif line:match("^ *>") then
    return {state = "continuation", evidence = line}
  end
  return {state = "busy", evidence = line}
end

local ASKING = {op = "wait", state = {"ready", "confirm", "pager", "continuation"}}

local function command(...)
  return {{op = "send", data = table.concat({...}, " ")}, ASKING}
end

local intents = {
  command = command,
  interrupt = function() return {{op = "keys", keys = {"ctrl-c"}}, ASKING} end,
  quit = function() return {{op = "send", data = "with confirm off -- quit"}, {op = "wait", exit = true}} end,
}
for _, name in ipairs {"break", "run", "continue", "next", "step", "finish", "print", "backtrace"} do
  intents[name] = function(...) return command(name, ...) end
end

return {
  states = {"ready", "editing", "continuation", "busy", "confirm", "pager"},
  classify = classify,
  intents = intents,
}
