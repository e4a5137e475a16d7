-- Dazzle for Neovim 0.7 and later: copy this to ~/.config/nvim/plugin/. `vim.g.dazzle_path` names `dz` if PATH lacks it.

local clients = {}

-- The outermost project, so that a library's references include those of the program around it.
local function root_of(file)
  local root
  local folder = vim.fn.fnamemodify(file, ':p:h')
  while true do
    if vim.fn.filereadable(folder .. '/dazzle.toml') == 1 then root = folder end
    local parent = vim.fn.fnamemodify(folder, ':h')
    if parent == folder then return root end
    folder = parent
  end
end

local function show_cpp(client)
  local params = vim.lsp.util.make_position_params(0, 'utf-16')
  local answer = vim.lsp.buf_request_sync(0, 'dazzle/generatedCpp', params, 10000)
  answer = answer and answer[client] or {}
  if not answer.result then
    local fault = answer.error or answer.err
    return vim.notify(fault and fault.message or 'dz lsp gave no C++', vim.log.levels.WARN)
  end
  vim.cmd('vnew')
  vim.api.nvim_buf_set_lines(0, 0, -1, true, vim.split(answer.result.text, '\n'))
  vim.cmd('setlocal buftype=nofile bufhidden=wipe filetype=cpp')
end

-- One server answers for a project, and for the files of `std` that it leads to.
local function client_for(file)
  local root = root_of(file) or ''
  if root:match('/lib/dazzle/std$') then root = next(clients) or root end
  if not (clients[root] and vim.lsp.get_client_by_id(clients[root])) then
    clients[root] = vim.lsp.start_client({
      name = 'dz',
      cmd = { vim.g.dazzle_path or 'dz', 'lsp' },
      root_dir = root ~= '' and root or nil,
      flags = { debounce_text_changes = 0 },
    })
  end
  return clients[root]
end

vim.api.nvim_create_autocmd({ 'BufRead', 'BufNewFile' }, {
  pattern = { '*.dz', 'dazzle.toml' },
  callback = function(event)
    local client = client_for(event.file)
    if event.file:match('%.dz$') then
      vim.cmd([[setlocal filetype=dazzle expandtab shiftwidth=4 commentstring=//\ %s omnifunc=v:lua.vim.lsp.omnifunc]])
      vim.api.nvim_buf_create_user_command(event.buf, 'DazzleCpp', function() show_cpp(client) end, {})
    end
    if client then vim.lsp.buf_attach_client(event.buf, client) end
  end,
})
