vim.lsp.config('offprint', {
  cmd = { 'offprint', 'lsp' },
  filetypes = { 'tex', 'plaintex', 'bib', 'markdown', 'quarto', 'rmd', 'typst' },
  on_attach = function(client, buffer)
    -- Ask again at each letter and digit, and keep the papers whose keys do not begin with the typed words.
    local triggers = client.server_capabilities.completionProvider.triggerCharacters
    for code = 48, 122 do table.insert(triggers, string.char(code)) end
    local function keep() return { equal = 1 } end
    vim.lsp.completion.enable(true, client.id, buffer, { autotrigger = true, convert = keep })
  end,
})
vim.lsp.enable('offprint')
vim.opt.completeopt = { 'menuone', 'noinsert', 'popup' }
