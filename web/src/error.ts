import type { Status } from './types.js';

/** What every failing call throws. The message names the place and the cause. */
export class BillowError extends Error {
  override readonly name = 'BillowError';

  constructor(readonly status: Status, message: string) {
    super(message);
  }
}
