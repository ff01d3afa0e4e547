import { closeSync, fstatSync, ftruncateSync, openSync, readSync } from 'node:fs';
import { decodeText } from '../../core/formats/text.ts';

const KEPT_BYTES = 1024 * 1024;
const MAX_DISK_BYTES = 64 * 1024 * 1024;

/**
 * A file that takes one output stream of a command. Unlike a pipe it costs us nothing while the command is being timed,
 * and a background process that holds it open delays nobody.
 */
export class Capture {
  readonly fd: number;

  constructor(path: string) {
    this.fd = openSync(path, 'a+');
  }

  clear(): void {
    if (this.size() > 0) ftruncateSync(this.fd);
  }

  /** Keeps a command that prints without end from filling the disk before its time is up. */
  limit(): void {
    if (this.size() > MAX_DISK_BYTES) ftruncateSync(this.fd);
  }

  /** The last megabyte. */
  read(): string {
    const size = this.size();
    const bytes = Buffer.alloc(Math.min(size, KEPT_BYTES));
    return decodeText(bytes.subarray(0, readSync(this.fd, bytes, 0, bytes.length, size - bytes.length)));
  }

  close(): void {
    closeSync(this.fd);
  }

  private size(): number {
    return fstatSync(this.fd).size;
  }
}
