-- A session in Neovim's own client, with the set-up that the install carries. Any failure ends it with status 1.

local function wait_for(what, holds)
  assert(vim.wait(60000, holds, 10), 'waited in vain for ' .. what)
end

local function expect(found, wanted)
  assert(vim.deep_equal(found, wanted), vim.inspect(found) .. ' is not ' .. vim.inspect(wanted))
end

local function line(number) return vim.fn.getline(number) end

local function codes()
  return vim.tbl_map(function(each) return each.code end, vim.diagnostic.get(0))
end

local function go_to(text) assert(vim.fn.search([[\V]] .. text, 'cw') > 0, text) end

local function session()
  vim.cmd('edit src/main.dz')
  expect(vim.bo.filetype, 'dazzle')
  wait_for('the misspelt field', function() return codes()[1] == 'DZ0505' end)
  local diagnostic = vim.diagnostic.get(0)[1]
  expect(line(3):sub(diagnostic.col + 1, diagnostic.end_col), 'wieght')

  go_to('wieght')
  vim.ui.select = function(items, _, choose) choose(items[1]) end
  vim.lsp.buf.code_action()
  wait_for('the quick fix', function() return #codes() == 0 end)
  expect(line(3), '    println!("é😀 {}", cargo.weight)')

  go_to('weight')
  vim.lsp.buf.hover()
  wait_for('the hover', function() return #vim.api.nvim_list_wins() == 2 end)
  local popup = vim.api.nvim_list_wins()[2]
  assert(vim.tbl_contains(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(popup), 0, -1, true), 'In kilograms.'))
  vim.api.nvim_win_close(popup, true)

  vim.lsp.buf.rename('mass')
  wait_for('the rename', function() return line(3):find('cargo.mass', 1, true) end)
  vim.lsp.buf.definition()
  wait_for('the definition', function() return vim.fn.expand('%:t') == 'lib.dz' end)
  expect(line('.'), '    pub mass: i32')
  vim.cmd('buffer src/main.dz')

  vim.fn.append(3, '  cargo.')
  vim.fn.cursor(4, 8)
  local params = vim.lsp.util.make_position_params()
  params.position.character = 8
  local _, answer = next(vim.lsp.buf_request_sync(0, 'textDocument/completion', params, 60000))
  vim.lsp.util.apply_text_edits({ answer.result.items[1].textEdit }, vim.api.nvim_get_current_buf(), 'utf-16')
  local format = vim.lsp.buf.format or vim.lsp.buf.formatting_sync
  format({ timeout_ms = 60000 }, 60000)
  expect(line(4), '    cargo.mass')

  vim.cmd('wall')
  go_to('cargo')
  vim.cmd('DazzleCpp')
  expect(vim.bo.filetype, 'cpp')
  assert(vim.fn.search('cargo.mass') > 0)
end

local succeeded, fault = xpcall(session, debug.traceback)
if not succeeded then io.stderr:write(fault, '\n') end
vim.cmd(succeeded and 'qall!' or 'cquit')
