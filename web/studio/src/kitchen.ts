// The page's side of kitchen-worker.ts.
import type { Cook, Order, Reply } from './kitchen-worker';

export type Result<Task extends keyof Cook> = Awaited<ReturnType<Cook[Task]>>;

export class Kitchen {
  private readonly worker = new Worker(new URL('./kitchen-worker.ts', import.meta.url), { type: 'module' });
  private readonly waiting = new Map<number, { resolve(result: unknown): void; reject(failure: unknown): void }>();
  private orders = 0;

  constructor() {
    this.worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ('result' in data) this.waiting.get(data.id)?.resolve(data.result);
      else this.waiting.get(data.id)?.reject(data.failure);
      this.waiting.delete(data.id);
    };
    this.worker.onerror = () => this.refuseAll(new Error("the studio's worker has stopped"));
  }

  ask<Task extends keyof Cook>(task: Task, ...inputs: Parameters<Cook[Task]>): Promise<Result<Task>> {
    const order: Order = { id: this.orders++, task, inputs };
    return new Promise((resolve, reject) => {
      this.waiting.set(order.id, { resolve, reject });
      this.worker.postMessage(order);
    });
  }

  refuseAll(reason: unknown): void {
    for (const order of this.waiting.values()) order.reject(reason);
    this.waiting.clear();
  }

  /** What is still waiting is never answered. */
  close(): void {
    this.worker.terminate();
  }
}
