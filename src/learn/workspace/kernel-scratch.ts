// A thread's instance of a WebAssembly kernel, with memory of its own. A kernel only saves time, so callers can go without.
import { Scratch } from "./scratch";

const PAGE = 65_536;
/** A kernel's addresses have 32 bits. */
const MOST_BYTES = 2 ** 31;

/** Its lengths are in bytes. */
export class KernelScratch<Functions> extends Scratch<Functions & { length: number; buffer: ArrayBuffer }> {
  /** Asking for memory in vain collects all garbage, so it is not done again at every node. */
  private refused = Infinity;

  constructor(code: Uint8Array<ArrayBuffer>, prepare?: (buffer: ArrayBuffer) => void) {
    let compiled: WebAssembly.Module | undefined;
    super((bytes) => {
      const pages = Math.ceil(bytes / PAGE);
      const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
      compiled ??= new WebAssembly.Module(code);
      const { exports } = new WebAssembly.Instance(compiled, { kernel: { memory } });
      prepare?.(memory.buffer);
      return { ...(exports as Functions), length: pages * PAGE, buffer: memory.buffer };
    });
  }

  /** Whether so many bytes can be borrowed or taken. */
  canHold(bytes: number): boolean {
    if (bytes > MOST_BYTES || bytes >= this.refused) return false;
    try {
      this.borrow(bytes);
      return true;
    } catch {
      // The processor has no vector instructions, or the system limits the address space that WebAssembly reserves.
      this.refused = bytes;
      return false;
    }
  }

  override release(): void {
    super.release();
    this.refused = Infinity;
  }
}
