-- Claude Code. Its answers may quote any of its own messages, so each sign counts only in its place:
-- a dialog stands instead of the input box, and a spinner or an error at the end of the last turn.

local function after_any(line, signs)
  for _, sign in ipairs(signs) do
    if line:sub(1, #sign) == sign then return (line:sub(#sign + 1):gsub("^ +", "")) end
  end
end

local function matches_any(line, patterns)
  for _, pattern in ipairs(patterns) do
    if line:match(pattern) then return true end
  end
end

local PROMPTS, BULLETS, SPINNERS = {"❯", ">"}, {"⏺", "●"}, {"·", "✢", "✳", "✶", "✻", "✽", "∗", "*"}
local ERRORS = {"^API Error", "^Invalid API key", "^Credit balance", "^You've %a+ your .*limit", "^Not logged in",
                "^Claude.* usage limit reached", "^%S+ limit reached", "^Unable to connect", "^Request timed out"}

local function is_rule(line)
  return after_any(line or "", {"───", "╭─", "╰─", "╌╌╌"}) ~= nil
end

-- The rows that have text, without frames and indentation.
local function rows_of(screen)
  local rows = {}
  for _, line in ipairs(screen.lines) do
    line = line:gsub("\u{a0}", " "):gsub("^ *│", ""):gsub("│$", ""):match("^ *(.-) *$")
    if line ~= "" then rows[#rows + 1] = line end
  end
  return rows
end

local function find_last(rows, from, to, is_wanted)
  for y = to, from, -1 do
    if is_wanted(rows[y], y) then return y end
  end
end

local function option_of(line)
  return (after_any(line, PROMPTS) or line):match("^(%d+)%. +(.+)")
end

-- A prompt that was sent has text, and no rule above it.
local function find_input_box(rows)
  local y = find_last(rows, 1, #rows, function(line) return after_any(line, PROMPTS) end)
  local is_menu = y and option_of(rows[y]) and option_of(rows[y + 1] or "")
  if y and not is_menu and (after_any(rows[y], PROMPTS) == "" or is_rule(rows[y - 1])) then return y end
end

local function tool_of(rows, question)
  for y = question, 1, -1 do
    local tool = rows[y]:match("^(%u%a+) command$") or rows[y]:match("^(%u%a+) file$") or rows[y]:match("^(Fetch)$")
    if tool then return tool == "Create" and "Write" or tool, rows[y + 1] end
    if rows[y] == "Tool use" then return rows[y + 1]:match("^[^(]*"), rows[y + 1] end
  end
  return (rows[question + 1] or ""):match("^Allow (%a+) %a+: (.*)")
end

local function read_menu(rows)
  local chosen = find_last(rows, 1, #rows, function(line) return after_any(line, PROMPTS) and option_of(line) end)
  local first = chosen and find_last(rows, 1, chosen, function(line) return option_of(line) == "1" end)
  if not first then return end
  local options = {}
  for y = first, #rows do
    local number, text = option_of(rows[y])
    if tonumber(number) == #options + 1 then options[#options + 1] = text end
  end
  if #options < 2 then return end
  local question = find_last(rows, math.max(first - 8, 1), first - 1, function(line) return line:find("?", 1, true) end)
  local asked, answers = rows[question or first - 1] or "", table.concat(options, "\n")
  local result = {state = "waiting_for_user_input", evidence = asked, metadata = {options = options}}
  if answers:match("I trust") or asked:match("^Do you trust") then
    result.state = "waiting_for_trust"
  elseif matches_any(asked, {"^Ready to code", "^Would you like to proceed", "plan mode%?$"}) or
      answers:match("keep planning") then
    result.state = "waiting_for_plan_approval"
  elseif asked:match("^Do you want to ") and options[1]:match("^Yes") then
    result.state = "waiting_for_permission"
    result.metadata.tool, result.metadata.summary = tool_of(rows, question)
  end
  return result
end

local function is_at_work(line)
  local rest = after_any(line, SPINNERS)
  return rest and (rest:match("^%u[^(]*…") or rest:match("^%u%S*%.%.%.")) or
      (not after_any(line, BULLETS) and matches_any(line, {"[Ee]sc to interrupt%)?$", "[(·] ?esc to interrupt ·"}))
end

local function ends_turn(line)
  return (after_any(line, SPINNERS) or ""):match("^%u%S+ for [%d.]+[hms]")
end

-- An error under a tool's result is the tool's, and the turn goes on after it.
local function is_error(line)
  return line:match("^Error: ") or matches_any(after_any(line, {"⎿", "⏺", "●"}) or line, ERRORS)
end

local function read_without_box(rows)
  local function find(patterns)
    return find_last(rows, math.max(#rows - 5, 1), #rows, function(line) return matches_any(line, patterns) end)
  end
  local y = find {"^Do you want to .*%?$", "^Waiting for permission"}
  if y then
    local tool, summary = tool_of(rows, y)
    return {state = "waiting_for_permission", evidence = rows[y], metadata = {tool = tool, summary = summary}}
  end
  for _, sign in ipairs {
    {"waiting_for_plan_approval", find {"Approve plan to proceed"}},
    {"thinking", find_last(rows, math.max(#rows - 12, 1), #rows, is_at_work)},
    {"waiting_for_user_input", find {"Esc to %a+", "Enter to %a+", "^Save and close editor", "^Paste code"}},
    {"error", find_last(rows, math.max(#rows - 5, 1), #rows, is_error)},
  } do
    if sign[2] then return {state = sign[1], evidence = rows[sign[2]]} end
  end
  return {state = "starting"}
end

local function read_turn(rows, box)
  local sent = find_last(rows, 1, box - 1, function(line) return after_any(line, PROMPTS) end)
  local answer = find_last(rows, sent or 1, box - 1, function(line) return after_any(line, BULLETS) end)
  local from = answer or sent or 1
  local ending = find_last(rows, from, box - 1, ends_turn)
  local typed = after_any(rows[box], PROMPTS)
  for _, sign in ipairs {
    {"thinking", find_last(rows, ending or from, #rows, is_at_work)},
    {"waiting_for_user_input", typed ~= "" and not typed:match('^Try "') and box},
    {"error", find_last(rows, from, box - 1, is_error)},
    {"waiting_for_user_input", find_last(rows, from, box - 1, function(line)
      return (after_any(line, {"⎿"}) or line):match("^Interrupted")
    end)},
    {"completed_turn", ending},
  } do
    if sign[2] then return {state = sign[1], evidence = rows[sign[2]]} end
  end
  local has_banner = find_last(rows, 1, box, function(line) return line:match("Claude Code") end)
  if answer and rows[box]:sub(1, 1) == ">" then
    -- Versions with this prompt do not mark the end of a turn, but never work without a spinner.
    return {state = "completed_turn", evidence = rows[answer]}
  elseif (sent and not after_any(rows[sent], PROMPTS):match("^[/!#]")) or (answer and not has_banner) then
    return {state = "thinking", evidence = rows[from]}
  end
  return {state = (sent or answer) and "waiting_for_user_input" or "ready", evidence = rows[box]}
end

local last = {}

local function classify(screen)
  local rows = rows_of(screen)
  local box = find_input_box(rows)
  last = box and read_turn(rows, box) or read_menu(rows) or read_without_box(rows)
  return last
end

local DIALOGS = {"waiting_for_trust", "waiting_for_plan_approval", "waiting_for_permission"}
local AT_REST = {"ready", "completed_turn", "error", "waiting_for_user_input", table.unpack(DIALOGS)}

-- A key that is meant for a dialog must not land in the input box.
local function answer_dialog(key)
  return {{op = "wait", state = DIALOGS, timeoutMs = 2000}, {op = "keys", keys = {key}}, {op = "wait", state = AT_REST}}
end

-- The yes that grants least.
local function approve()
  local key
  for number, option in ipairs(last.metadata and last.metadata.options or {}) do
    if option:match("^Yes") and (not key or option:match("manually approve")) then key = tostring(number) end
  end
  return answer_dialog(key or "enter")
end

local function send_prompt(...)
  if last.metadata and last.metadata.options then error("a dialog is open: approve, deny or answer it first", 0) end
  return {
    {op = "wait", state = {"ready", "completed_turn", "error", "waiting_for_user_input"}},
    {op = "paste", data = table.concat({...}, " ")},
    {op = "keys", keys = {"enter"}, settle = true},
    {op = "wait", state = AT_REST},
  }
end

return {
  states = {"starting", "ready", "thinking", "waiting_for_trust", "waiting_for_plan_approval", "waiting_for_permission",
            "waiting_for_user_input", "completed_turn", "error"},
  classify = classify,
  intents = {
    send_prompt = send_prompt,
    approve = approve,
    deny = function() return answer_dialog("escape") end,
    cancel = function() return {{op = "keys", keys = {"escape"}}, {op = "wait", state = AT_REST}} end,
  },
}
