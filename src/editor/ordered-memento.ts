// VS Code sends each write of an extension's global state back to it, and the echo replaces the whole state. A later
// change is then missing for a moment, and for good if anything is written in that moment.
import type * as vscode from "vscode";

/** Writes one change at a time, so that none meets another's echo. Until then it is read from here. */
export class OrderedMemento {
  private readonly unwritten = new Map<string, object>();
  private lastWrite: Promise<unknown> = Promise.resolve();

  constructor(private readonly memento: vscode.Memento) {}

  get<Value extends object>(key: string, otherwise: Value): Value {
    return (this.unwritten.get(key) as Value | undefined) ?? this.memento.get(key, otherwise);
  }

  update(key: string, value: object): Promise<void> {
    // It must read the same before and after it is written, which drops what is undefined.
    const copy: object = JSON.parse(JSON.stringify(value));
    this.unwritten.set(key, copy);
    const write = this.lastWrite
      .then(() => this.memento.update(key, copy))
      .finally(() => this.unwritten.get(key) === copy && this.unwritten.delete(key));
    this.lastWrite = write.catch(() => {});
    return write;
  }
}
