return {
  states = {"asking", "done"},
  classify = function(screen)
    local line = screen.lines[screen.cursor.y + 1]
    if line:lower():match("name.*[:?]$") then return {state = "asking", evidence = line, metadata = {row = screen.cursor.y}} end
    return {state = "done"}
  end,
  intents = {answer = function(text) return {{op = "send", data = text}} end},
}
