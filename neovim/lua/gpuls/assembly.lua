-- :GpulsAssembly: a kernel's assembly beside its source, with matching lines lit.
local server = require('gpuls.server')

local M = {}

local anchors = vim.api.nvim_create_namespace('gpuls.assembly.anchors')
local matches = vim.api.nvim_create_namespace('gpuls.assembly.matches')

--- @class gpuls.View
--- @field source integer the kernel's buffer
--- @field buffer integer the assembly's
--- @field anchor integer a mark on the kernel's first line, which follows edits
--- @field name? string picks an instance of a template
--- @field target? string
--- @field runs table[] the server's line map

--- @type gpuls.View? There is at most one.
local view

local function light(buffer, first, count)
  vim.api.nvim_buf_set_extmark(buffer, matches, first, 0, {
    end_row = first + count,
    hl_group = 'GpulsMatch',
    hl_eol = true,
    strict = false,
  })
end

local function clear_lights()
  for _, buffer in ipairs({ view.source, view.buffer }) do
    if vim.api.nvim_buf_is_valid(buffer) then
      vim.api.nvim_buf_clear_namespace(buffer, matches, 0, -1)
    end
  end
end

--- Scrolls a buffer's window, unless one of the lines is in sight.
local function reveal(buffer, lines)
  local window = vim.fn.bufwinid(buffer)
  local is_seen = window < 0
    or vim.iter(lines):any(function(line)
      return line + 1 >= vim.fn.line('w0', window) and line + 1 <= vim.fn.line('w$', window)
    end)
  if not is_seen and lines[1] < vim.api.nvim_buf_line_count(buffer) then
    vim.api.nvim_win_set_cursor(window, { lines[1] + 1, 0 })
    vim.fn.win_execute(window, 'normal! zz')
  end
end

local function run_at(line)
  return vim.iter(view.runs):find(function(run)
    return line >= run.firstLine and line < run.firstLine + run.lineCount
  end)
end

local function is_in_source(run)
  return vim.api.nvim_buf_is_valid(view.source) and vim.uri_to_fname(run.uri) == vim.api.nvim_buf_get_name(view.source)
end

local function light_matches()
  clear_lights()
  local current, line = vim.api.nvim_get_current_buf(), vim.fn.line('.') - 1
  if current == view.buffer then
    local run = run_at(line)
    line = run and is_in_source(run) and run.sourceLine or -1
  elseif current ~= view.source then
    return
  end
  local starts = {}
  for _, run in ipairs(view.runs) do
    if run.sourceLine == line and is_in_source(run) then
      light(view.buffer, run.firstLine, run.lineCount)
      table.insert(starts, run.firstLine)
    end
  end
  if #starts > 0 then
    light(view.source, line, 1)
    if current == view.source then
      reveal(view.buffer, starts)
    else
      reveal(view.source, { line })
    end
  end
end

local function go_to_source()
  local run = run_at(vim.fn.line('.') - 1)
  if run then
    local window = vim.fn.bufwinid(view.source)
    if window >= 0 then
      vim.api.nvim_set_current_win(window)
    end
    local place = { line = run.sourceLine, character = 0 }
    vim.lsp.util.show_document({ uri = run.uri, range = { start = place, ['end'] = place } }, 'utf-8')
  end
end

local function set_title(text)
  local window = vim.fn.bufwinid(view.buffer)
  if window >= 0 then
    vim.wo[window][0].winbar = text:gsub('%%', '%%%%')
  end
end

local function fill(assembly)
  local lines = vim.split(assembly.text, '\n')
  vim.bo[view.buffer].modifiable = true
  vim.api.nvim_buf_set_lines(view.buffer, 0, -1, false, lines)
  vim.bo[view.buffer].modifiable = false
  vim.bo[view.buffer].filetype = assembly.language == 'ptx' and 'ptx' or 'asm'
  view.runs = assembly.lineMap
  set_title(assembly.name .. ' on ' .. assembly.target)
  light_matches()
end

local function forget()
  if view then
    clear_lights()
    if vim.api.nvim_buf_is_valid(view.source) then
      vim.api.nvim_buf_clear_namespace(view.source, anchors, 0, -1)
    end
    view = nil
  end
end

--- The buffer of the view that is open, or a new one in a window of its own.
local function assembly_buffer()
  if view and vim.fn.bufwinid(view.buffer) >= 0 then
    return view.buffer
  elseif view then
    vim.api.nvim_buf_delete(view.buffer, { force = true })
  end
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, 'gpuls://assembly')
  vim.bo[buffer].bufhidden = 'wipe'
  local window = vim.api.nvim_open_win(buffer, false, { split = 'right' })
  vim.wo[window][0].wrap = false
  vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = buffer, desc = 'Close the assembly' })
  vim.keymap.set('n', '<CR>', go_to_source, { buffer = buffer, desc = 'Go to the source of this line' })

  local group = vim.api.nvim_create_augroup('gpuls.assembly', {})
  vim.api.nvim_create_autocmd('CursorMoved', { group = group, callback = light_matches })
  vim.api.nvim_create_autocmd('BufWipeout', {
    group = group,
    buffer = buffer,
    callback = function()
      vim.api.nvim_del_augroup_by_id(group)
      forget()
    end,
  })
  return buffer
end

local function request(source, kernel, on_result, on_error)
  local params = { position = { line = kernel.line, character = 0 }, name = kernel.name, target = kernel.target }
  server.request(source, 'gpuls/assembly', params, on_result, on_error)
end

--- Shows the last kernel that begins on or above a line of the current buffer.
--- @param kernel { line: integer, name?: string, target?: string }
function M.open(kernel)
  local source = vim.api.nvim_get_current_buf()
  request(source, kernel, function(assembly)
    if not assembly then
      return server.notify('no kernel begins on or above this line')
    end
    local buffer = assembly_buffer()
    forget()
    local line = assembly.range.start.line
    local whole_line = { end_row = line + 1, end_col = 0, invalidate = true, strict = false }
    local anchor = vim.api.nvim_buf_set_extmark(source, anchors, line, 0, whole_line)
    view = { source = source, buffer = buffer, anchor = anchor, name = kernel.name, target = kernel.target }
    fill(assembly)
  end)
end

--- Brings the view up to date, if it shows a kernel of this buffer.
--- @param source integer
function M.refresh(source)
  local shown = view
  if not shown or shown.source ~= source then
    return
  end
  local function mark_stale(reason)
    if view == shown then
      set_title('out of date: ' .. reason)
    end
  end
  local line, _, mark = unpack(vim.api.nvim_buf_get_extmark_by_id(source, anchors, shown.anchor, { details = true }))
  if not mark or mark.invalid then
    return mark_stale('the kernel is gone')
  end
  request(source, { line = line, name = shown.name, target = shown.target }, function(assembly)
    -- One that begins further up is another.
    local is_found = assembly and assembly.range.start.line == line
    if not is_found and shown.name then
      -- It may have been renamed.
      shown.name = nil
      M.refresh(source)
    elseif not is_found then
      mark_stale('the kernel is gone')
    elseif view == shown then
      fill(assembly)
    end
  end, mark_stale)
end

return M
