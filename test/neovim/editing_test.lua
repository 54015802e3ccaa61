local t = require('support')
t.load_plugin()

local source

local function lit_text(buffer)
  local namespace = vim.api.nvim_get_namespaces()['gpuls.assembly.matches']
  local lines = {}
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(buffer, namespace, 0, -1, { details = true })) do
    vim.list_extend(lines, vim.api.nvim_buf_get_lines(buffer, mark[2], mark[4].end_row, false))
  end
  return table.concat(lines, '\n')
end

local function assembly_buffer()
  return t.wait(function()
    return vim.fn.bufexists('gpuls://assembly') == 1 and vim.fn.bufnr('gpuls://assembly')
  end)
end

local function assembly_title()
  return vim.wo[vim.fn.bufwinid(assembly_buffer())].winbar
end

local function replace(old, new)
  t.go_to(old)
  local line, column = unpack(vim.api.nvim_win_get_cursor(0))
  vim.api.nvim_buf_set_text(0, line - 1, column, line - 1, column + #old, vim.split(new, '\n'))
end

t.step('a finding is at its place after wide characters', function()
  vim.cmd.edit('scale.cuf')
  source = vim.api.nvim_get_current_buf()
  local finding = t.finding('kernel-scalar-needs-value')
  t.equal({ finding.lnum + 1, finding.col }, { 24, #"  print *, 'é😀'; call scale<<<1, 256>>>(x, " })
  t.equal(t.text_under(finding), 'n')
end)

t.step('its fix is applied, and it goes', function()
  vim.cmd('24')
  vim.ui.select = function(actions, options, choose)
    t.equal(options.format_item(actions[1]), "Add 'value' to 'n'")
    choose(actions[1])
  end
  vim.lsp.buf.code_action({ context = { only = { 'quickfix' } } })
  t.wait_for_text(t.text, 'integer, value :: n')
  t.wait(function()
    return #t.errors_and_warnings() == 0
  end)
end)

t.step('a launch leads to its kernel', function()
  t.go_to('scale<<<')
  vim.lsp.buf.definition()
  t.wait(function()
    return vim.fn.line('.') == 4
  end)
  t.equal(vim.fn.expand('<cword>'), 'scale')
end)

t.step('a lens has the figures, and follows an edit', function()
  t.wait_for_text(t.lenses, '4: sm_80: [1-9]%d* registers, 1024 B shared, occupancy 100%% at 256 threads')
  replace('tile(256)', 'tile(10000)')
  t.wait_for_text(t.lenses, '4: sm_80: %d+ registers, 40000 B shared, occupancy 50%%')
end)

t.step('the figures follow the target', function()
  vim.cmd('GpulsTargets t4, mi250x')
  t.wait_for_text(t.lenses, '4: sm_75: %d+ registers, 40000 B shared, occupancy 25%%')
  t.wait_for_text(t.told, 'compiled for sm_75')
  assert(not t.lenses():find('sm_80'))
end)

t.step('a wrong target is refused', function()
  t.messages = {}
  vim.cmd('GpulsTargets h1000')
  t.wait_for_text(t.told, 'compiled for sm_75')
end)

t.step('targets are completed, picked and reset', function()
  t.equal(vim.fn.getcompletion('GpulsTargets t4 mi25', 'cmdline'), { 'mi25', 'mi250', 'mi250x' })
  vim.ui.select = function(targets, options, choose)
    choose(vim.iter(targets):find(function(target)
      return options.format_item(target):upper():find('H100')
    end))
  end
  vim.cmd('GpulsTargets')
  t.wait_for_text(t.lenses, '4: sm_90: ')
  vim.cmd('GpulsTargets!')
  t.wait_for_text(t.lenses, '4: sm_80: ')
end)

t.step('the list of kernels leads to their source', function()
  vim.cmd('GpulsKernels')
  t.wait_for_text(t.text, '\nscale:4 +sm_80 +%d+ +40000 +0 +0 +50%% at 256 threads, limited by shared')
  t.go_to('main:25 (loop)')
  vim.cmd('normal \r')
  t.equal({ vim.api.nvim_get_current_buf(), vim.fn.line('.') }, { source, 25 })
  vim.cmd.lclose()
end)

t.step('the assembly is lit line by line, and follows an edit', function()
  t.go_to('call syncthreads')
  vim.cmd('GpulsAssembly')
  local assembly = assembly_buffer()
  t.equal(assembly_title(), 'scale on sm_80')
  assert(lit_text(assembly):find('bar%.sync'), lit_text(assembly))

  replace('module kernels', '! One\n! Two\nmodule kernels')
  replace('2 * tile(257 - i)', 'sqrt(tile(257 - i))')
  t.wait_for_text(function()
    return t.text(assembly)
  end, 'sqrt%.')

  vim.cmd.wincmd('l')
  t.go_to('sqrt.')
  vim.api.nvim_exec_autocmds('CursorMoved', {})
  assert(lit_text(source):find('sqrt%(tile'), lit_text(source))
  vim.cmd('normal \r')
  t.equal({ vim.api.nvim_get_current_buf(), vim.fn.line('.') }, { source, 15 })
end)

t.step('the assembly says when it is out of date, and leaves nothing behind', function()
  replace('sqrt(', 'sqrt((')
  t.wait_for_text(assembly_title, '^out of date')
  replace('sqrt((', 'sqrt(')
  t.wait_for_text(assembly_title, '^scale on sm_80$')
  vim.cmd.wincmd('l')
  vim.cmd('normal q')
  t.equal({ #vim.api.nvim_list_wins(), lit_text(source) }, { 1, '' })

  t.go_to('! One')
  vim.cmd('GpulsAssembly')
  t.wait_for_text(t.told, 'no kernel begins')
end)

t.step('the assembly stays with its loop, and takes no other for it', function()
  local function assembly_text()
    return t.text(assembly_buffer())
  end
  t.go_to('x(n) = 0')
  vim.cmd('GpulsAssembly')
  t.wait_for_text(assembly_title, '^main on sm_80$')
  local first = vim.fn.line('.') - 3
  local loop = { '  !$cuf kernel do <<<*, *>>>', '  do n = 1, 256', '    x(n) = sqrt(x(n))', '  end do' }
  vim.api.nvim_buf_set_lines(source, first, first, true, loop)
  replace('x(n) = 0', 'x(n) = abs(x(n))')
  t.wait_for_text(assembly_text, 'abs%.')
  vim.api.nvim_buf_set_lines(source, first + 4, first + 8, true, {})
  t.wait_for_text(assembly_title, '^out of date: the kernel is gone')
  vim.cmd.only()
end)

t.step('completion leaves a new name alone, and does not repeat CALL', function()
  local function insertions(typed)
    t.go_to('shared = 1')
    local line = vim.fn.line('.')
    vim.api.nvim_buf_set_lines(source, line, line, true, { typed })
    local position = { line = line, character = #typed }
    local params = { textDocument = { uri = vim.uri_from_bufnr(source) }, position = position }
    local client = vim.lsp.get_clients({ bufnr = source })[1]
    local items = client:request_sync('textDocument/completion', params, 120000, source).result.items
    vim.api.nvim_buf_set_lines(source, line, line + 1, true, {})
    return vim.tbl_map(function(item)
      return item.textEdit.newText
    end, items)
  end
  t.equal(insertions('integer :: i, j, k'), {})
  assert(vim.startswith(insertions('call lau')[1], '${1:kernel}<<<'))
end)

if vim.lsp.codelens.enable then
  t.step("Neovim's own lenses are renewed, and lead to the assembly", function()
    local function titles()
      return vim.inspect(vim.lsp.codelens.get({ bufnr = source }))
    end
    vim.lsp.codelens.enable(true, { bufnr = source })
    t.wait_for_text(titles, '40000 B shared')
    replace('tile(10000)', 'tile(500)')
    t.wait_for_text(titles, '2000 B shared')
    t.go_to('subroutine scale')
    vim.lsp.codelens.run()
    t.equal(assembly_title(), 'scale on sm_80')
    vim.cmd.only()
  end)
end

t.step('a HIP file gets its finding and its lens', function()
  vim.cmd('hide edit vote.hip')
  local finding = t.finding('lane-mask-truncated')
  t.equal(t.text_under(finding), '__ballot(threadIdx.x % 2)')
  t.wait_for_text(t.lenses, '3: gfx90a: [1-9]%d* registers')
  t.equal(#t.errors_and_warnings(), 1)
end)

t.step('a HIP file leads to its header', function()
  vim.fn.writefile({ 'void vote();' }, 'vote.h')
  vim.cmd('GpulsSwitch')
  t.wait_for_text(t.text, '^void vote%(%);$')
end)

t.step('the health report names the program and the compilers', function()
  vim.cmd('checkhealth gpuls')
  t.wait_for_text(t.text, 'OK gpuls %d+%.%d+.*OK running for .*flang.*gfx90a +yes')
end)
