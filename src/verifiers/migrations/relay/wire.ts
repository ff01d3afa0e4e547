import type { Duplex } from 'node:stream';

/** A message of PostgreSQL's protocol. The first one of a client has no type. */
export interface WireMessage {
  type: string;
  body: Buffer;
}

const MAX_MESSAGE_BYTES = 256 * 1024 * 1024;

export class Hangup extends Error {
  readonly wire: Wire;

  constructor(wire: Wire) {
    super('the connection closed');
    this.wire = wire;
  }
}

/** One end of a connection, read a message at a time. */
export class Wire {
  private readonly stream: Duplex;
  private readonly chunks: AsyncIterator<Buffer>;
  private unread: Buffer = Buffer.alloc(0);

  constructor(stream: Duplex) {
    this.stream = stream.on('error', () => {});
    this.chunks = stream[Symbol.asyncIterator]();
  }

  async read(): Promise<WireMessage> {
    const type = (await this.take(1)).toString('latin1');
    return { type, body: await this.readUntyped() };
  }

  async readUntyped(): Promise<Buffer> {
    const length = (await this.take(4)).readInt32BE();
    if (length < 4 || length > MAX_MESSAGE_BYTES) throw new Hangup(this);
    return this.take(length - 4);
  }

  write(...messages: WireMessage[]): void {
    const parts = messages.flatMap(({ type, body }) => [Buffer.from(type, 'latin1'), int32(body.length + 4), body]);
    this.stream.write(Buffer.concat(parts));
  }

  private async take(length: number): Promise<Buffer> {
    const parts = [this.unread];
    for (let held = this.unread.length; held < length; ) {
      const { value } = await this.chunks.next().catch(() => ({ value: undefined }));
      if (!value) throw new Hangup(this);
      parts.push(value);
      held += value.length;
    }
    const bytes = parts.length === 1 ? this.unread : Buffer.concat(parts);
    this.unread = bytes.subarray(length);
    return bytes.subarray(0, length);
  }
}

/** A string is written with its closing NUL, and a number in four bytes. */
export function message(type: string, ...fields: (string | number | Buffer)[]): WireMessage {
  const bytes = fields.map((field) => {
    if (typeof field === 'string') return Buffer.from(`${field}\0`);
    return typeof field === 'number' ? int32(field) : field;
  });
  return { type, body: Buffer.concat(bytes) };
}

/** The strings at the start of a body. */
export function stringsOf(body: Buffer, most?: number): string[] {
  return body.toString().split('\0', most);
}

function int32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeInt32BE(value);
  return bytes;
}
