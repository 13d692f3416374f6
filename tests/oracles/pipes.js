// Binary numbers to and from bench/node.c, over standard input and output.
import { readSync, writeSync } from 'node:fs';

// Fills a typed array. Returns false at the end of the input.
export function receive(numbers) {
  for (let done = 0; done < numbers.byteLength; ) {
    const count = readSync(0, numbers, done, numbers.byteLength - done);
    if (count === 0) return false;
    done += count;
  }
  return true;
}

export function send(numbers) {
  for (let done = 0; done < numbers.byteLength; ) done += writeSync(1, numbers, done);
}

// Starts a reply with the seconds that the work takes.
export function sendTimeOf(work) {
  const start = performance.now();
  work();
  send(Float64Array.of((performance.now() - start) / 1000));
}
