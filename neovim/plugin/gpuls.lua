if vim.g.loaded_gpuls then
  return
end
vim.g.loaded_gpuls = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('gpuls needs Neovim 0.11 or later', vim.log.levels.WARN)
  return
end

local server = require('gpuls.server')
if not vim.list_contains(vim.opt.runtimepath:get(), server.plugin_folder .. '/after') then
  vim.opt.runtimepath:append(server.plugin_folder .. '/after')
end

-- Left to itself, Neovim takes an empty or deeply indented file for fixed form.
local function cuda_fortran()
  return 'fortran', function(buffer)
    vim.b[buffer].fortran_fixed_source = 0
  end
end
vim.filetype.add({ extension = { cuf = cuda_fortran, CUF = cuda_fortran, hip = 'hip' } })

for name, look in pairs({
  GpulsLens = { link = 'LspCodeLens' },
  GpulsMatch = { link = 'DiffText' },
  ['@lsp.mod.device.fortran'] = { italic = true },
  ['@lsp.mod.managed.fortran'] = { italic = true },
  ['@lsp.mod.kernel.fortran'] = { bold = true },
}) do
  vim.api.nvim_set_hl(0, name, vim.tbl_extend('error', look, { default = true }))
end

local function complete_target(lead)
  return require('gpuls.targets').complete(lead)
end

vim.api.nvim_create_user_command('GpulsTargets', function(command)
  require('gpuls.targets').command(vim.split(command.args, '[%s,]+', { trimempty = true }), command.bang)
end, { nargs = '*', bang = true, complete = complete_target, desc = 'Choose the GPUs that kernels are compiled for' })

local function complete_configuration(lead)
  return require('gpuls.configurations').complete(lead)
end

vim.api.nvim_create_user_command('GpulsConfig', function(command)
  require('gpuls.configurations').command(vim.trim(command.args), command.bang)
end, { nargs = '?', bang = true, complete = complete_configuration, desc = 'Choose the build configuration to check' })

vim.api.nvim_create_user_command('GpulsKernels', function()
  require('gpuls.kernels').list()
end, { desc = "List this file's kernels with their figures" })

vim.api.nvim_create_user_command('GpulsAssembly', function(command)
  require('gpuls.assembly').open({ line = vim.fn.line('.') - 1, target = command.fargs[1] })
end, { nargs = '?', complete = complete_target, desc = 'Show the assembly of the kernel under the cursor' })

vim.api.nvim_create_user_command('GpulsSwitch', function()
  server.request(vim.api.nvim_get_current_buf(), 'textDocument/switchSourceHeader', {}, function(uri)
    if uri then
      vim.cmd.edit({ vim.uri_to_fname(uri), magic = { file = false, bar = false } })
    else
      server.notify('no header or source file goes with this one')
    end
  end)
end, { desc = 'Switch between a HIP source file and its header' })

local group = vim.api.nvim_create_augroup('gpuls', {})

-- Not `on_attach`, which the user's own would replace.
vim.api.nvim_create_autocmd({ 'LspAttach', 'LspDetach' }, {
  group = group,
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'gpuls' then
      local lenses = require('gpuls.lenses')
      local update = event.event == 'LspAttach' and lenses.refresh or lenses.clear
      update(event.buf)
    end
  end,
})

if server.is_on('gpuls_autostart') then
  vim.lsp.enable('gpuls')
  -- Neovim only writes to its log when a server's program is missing.
  vim.api.nvim_create_autocmd('FileType', {
    group = group,
    pattern = { 'fortran', 'hip' },
    once = true,
    callback = function()
      local program = server.program()
      if program and vim.fn.executable(program) == 0 then
        server.notify(("'%s' was not found. See :help gpuls-install"):format(program))
      end
    end,
  })
end
