// Starts `offprint lsp` for manuscripts and bibliographies.
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const server = { command: workspace.getConfiguration("offprint").get("path"), args: ["lsp"] };
  const documentSelector = [{ scheme: "file", pattern: "**/*.{tex,ltx,bib,md,qmd,Rmd,typ}" }];
  client = new LanguageClient("offprint", "Offprint", server, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
