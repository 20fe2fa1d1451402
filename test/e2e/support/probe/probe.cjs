// An extension for tests. It counts its host's worker threads, and serves the workspace's whole.jsonl from a virtual
// file system: not at all on the first read, and then without its second half until it is told to grow.
const vscode = module.require("vscode");

exports.activate = () => {
  const source = vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, "whole.jsonl");
  const uri = vscode.Uri.parse("probe:/virtual.jsonl");
  const changed = new vscode.EventEmitter();
  let reads = 0;
  let grown = false;
  const unused = ["readDirectory", "createDirectory", "writeFile", "delete", "rename"];
  vscode.workspace.registerFileSystemProvider(uri.scheme, {
    ...Object.fromEntries(unused.map((name) => [name, () => Promise.reject(vscode.FileSystemError.NoPermissions())])),
    onDidChangeFile: changed.event,
    watch: () => new vscode.Disposable(() => {}),
    stat: () => vscode.workspace.fs.stat(source),
    async readFile() {
      if (reads++ === 0) await new Promise(() => {});
      const bytes = await vscode.workspace.fs.readFile(source);
      return grown ? bytes : bytes.subarray(0, bytes.indexOf(10, bytes.length >> 1) + 1);
    },
  });
  const commands = {
    open: () => vscode.commands.executeCommand("prunescope.inspect", uri),
    grow() {
      grown = true;
      changed.fire([{ type: vscode.FileChangeType.Changed, uri }]);
    },
    workers: () => vscode.window.setStatusBarMessage(`Workers: ${process.report.getReport().workers.length}`),
  };
  for (const [name, run] of Object.entries(commands)) vscode.commands.registerCommand(`probe.${name}`, run);
};
