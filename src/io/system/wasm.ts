import { setFlagsFromString } from 'node:v8';

/**
 * For the WebAssembly that is loaded from now on. A lexer, be it a grammar's or that of HTTP, is one huge function.
 * Optimising it takes longer than all our use of it, and the process cannot end before that is done.
 */
export function skipWasmOptimiser(): void {
  setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');
}
