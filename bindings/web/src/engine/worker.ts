// The worker that holds the engine.

import address from "../../engine/target/upstar_web.wasm?url";
import type { Event, FromWorker, ToWorker } from "./protocol.ts";

interface Exports {
  memory: WebAssembly.Memory;
  buffer(length: number): number;
  request(jsonLength: number): void;
}

const LOOK_EVERY = 80;
/** A loop that prints would otherwise bury the page in messages. */
const MOST_OUTPUTS = 5000;

let now = 0;
let nextLook = 0;
let current: ToWorker | undefined;
let outputs = 0;
let waiting: FromWorker = [];

/**
 * A busy worker hears no message, and shared memory needs special headers. It can still see that a
 * blob has been revoked.
 */
function exists(blob: string): boolean {
  try {
    const probe = new XMLHttpRequest();
    probe.open("GET", blob, false);
    probe.send();
    return probe.status === 200;
  } catch {
    return false;
  }
}

function flush(): void {
  if (waiting.length > 0) postMessage(waiting);
  waiting = [];
}

function shouldStop(): boolean {
  if (now < nextLook || !current) return false;
  nextLook = now + LOOK_EVERY;
  flush();
  return !exists(current.token) && exists(current.control);
}

function receive(json: number, jsonLength: number, start: number, length: number): void {
  const view = (from: number, count: number) =>
    new Uint8Array(engine.memory.buffer, from >>> 0, count >>> 0);
  const event = JSON.parse(new TextDecoder().decode(view(json, jsonLength))) as Event;
  if (["print", "result", "warning"].includes(event.type) && ++outputs > MOST_OUTPUTS) {
    const text = `… only the first ${MOST_OUTPUTS} outputs of a cell are shown`;
    if (outputs === MOST_OUTPUTS + 1)
      waiting.push({ event: { type: "print", text }, bytes: new Uint8Array() });
    return;
  }
  waiting.push({ event, bytes: view(start, length).slice() });
}

let engine: Exports;

async function load(): Promise<void> {
  // Not every server sends the type that streaming needs.
  const code = await (await fetch(address)).arrayBuffer();
  const host = { milliseconds: () => (now = performance.now()), should_stop: shouldStop, receive };
  engine = (await WebAssembly.instantiate(code, { host })).instance.exports as unknown as Exports;
}

const loaded = load();

async function answer(message: ToWorker): Promise<void> {
  try {
    await loaded;
    [current, outputs, nextLook] = [message, 0, performance.now() + LOOK_EVERY];
    const json = new TextEncoder().encode(JSON.stringify(message.request));
    const start = engine.buffer(json.length + message.bytes.length) >>> 0;
    new Uint8Array(engine.memory.buffer).set(json, start);
    new Uint8Array(engine.memory.buffer).set(message.bytes, start + json.length);
    engine.request(json.length);
  } catch (cause) {
    waiting.push({ event: { type: "crashed", message: String(cause) }, bytes: new Uint8Array() });
  }
  flush();
}

onmessage = (message: MessageEvent<ToWorker>) => void answer(message.data);
