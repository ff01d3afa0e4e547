/** Server time: follows the real clock, and never gives the same millisecond twice. */
export class Clock {
  #last = 0;
  #offset = 0;
  #past?: number;

  now() {
    if (this.#past !== undefined) return new Date(this.#past++).toISOString();
    this.#last = Math.max(this.#last + 1, Date.now() + this.#offset);
    return new Date(this.#last).toISOString();
  }

  /** Whatever happens during `work` is dated `ms` ago. */
  async backdate<T>(ms: number, work: () => T | Promise<T>) {
    const outer = this.#past;
    this.#past = Date.now() + this.#offset - ms;
    try {
      return await work();
    } finally {
      this.#past = outer;
    }
  }

  /** Sets the server's clock ahead of the real one. */
  advance(ms: number) {
    this.#offset += ms;
  }
}
