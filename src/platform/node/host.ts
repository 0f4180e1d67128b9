// The extension host on Node: desktop VS Code, and a remote server.
import { createHash } from "node:crypto";
import { open, readFile, stat } from "node:fs/promises";
import { homedir } from "node:os";
import paths, { posix } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Disk, Host } from "../host";
import { writeAtomically } from "./write";

const HEAD_BYTES = 4096;

const disk: Disk = {
  home: homedir,
  async status(path) {
    const status = await stat(path).catch(() => undefined);
    return status && { mtime: status.mtimeMs, size: status.size };
  },
  read: (path) => readFile(path),
  write: (path, content) => writeAtomically(path, (write) => write(content)),
  // A deleted file's number is used again, so its time of birth is part of this.
  async fileId(path) {
    const status = await stat(path, { bigint: true }).catch(() => undefined);
    return status && `${status.ino}.${status.birthtimeNs}`;
  },
  async headerHash(path) {
    const file = await open(path);
    try {
      const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES));
      const [line] = buffer.toString("latin1", 0, bytesRead).split(/[\r\n]/);
      return createHash("sha256").update(line).digest("base64").slice(0, 12);
    } finally {
      await file.close();
    }
  },
};

export const host: Host = { system: process.platform, paths, posix, disk, nextTurn: () => setImmediate() };
