// `memory:` holds files as github.dev does, on no disk. `frozen:` shows the same files, read-only.
const vscode = require("vscode");

const { File, Directory } = vscode.FileType;
const entries = new Map(["/", "/tables"].map((path) => [path, { type: Directory, ctime: 0, mtime: 0, size: 0 }]));
const changes = new vscode.EventEmitter();
let clock = 0;

function stat(uri) {
  if (!entries.has(uri.path)) throw vscode.FileSystemError.FileNotFound(uri);
  return entries.get(uri.path);
}

function put(uri, type, content) {
  const change = entries.has(uri.path) ? vscode.FileChangeType.Changed : vscode.FileChangeType.Created;
  entries.set(uri.path, { type, content, ctime: 0, mtime: ++clock, size: content?.length ?? 0 });
  changes.fire([{ type: change, uri }]);
}

const files = {
  onDidChangeFile: changes.event,
  watch: () => ({ dispose() {} }),
  stat,
  readFile: (uri) => stat(uri).content,
  writeFile: (uri, content) => put(uri, File, content),
  createDirectory: (uri) => put(uri, Directory),
  delete: (uri) => entries.delete(uri.path),
  rename(from, to) {
    put(to, File, stat(from).content);
    entries.delete(from.path);
  },
  readDirectory: ({ path: folder }) =>
    [...entries]
      .filter(([path]) => path.slice(0, path.lastIndexOf("/")) === folder)
      .map(([path, { type }]) => [path.split("/").pop(), type]),
};

exports.activate = () => {
  vscode.workspace.registerFileSystemProvider("memory", files, { isCaseSensitive: true });
  vscode.workspace.registerFileSystemProvider("frozen", files, { isCaseSensitive: true, isReadonly: true });
  globalThis.vscode = vscode;
};
