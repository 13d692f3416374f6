// What survives a reload, in the browser's own database.

const STORE = 'work';

function settled<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error('the request failed'));
  });
}

export class Storage {
  private database?: Promise<IDBDatabase>;

  /** Undefined when there is nothing, or the browser allows no storage. */
  async read<Value>(key: string): Promise<Value | undefined> {
    try {
      const store = (await this.open()).transaction(STORE).objectStore(STORE);
      return (await settled(store.get(key))) as Value | undefined;
    } catch {
      return undefined;
    }
  }

  async write(key: string, value: unknown): Promise<void> {
    const transaction = (await this.open()).transaction(STORE, 'readwrite');
    transaction.objectStore(STORE).put(value, key);
    transaction.commit();
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error ?? new Error('the write was refused'));
    });
  }

  private open(): Promise<IDBDatabase> {
    if (!this.database) {
      const request = indexedDB.open('billow-studio');
      request.onupgradeneeded = () => request.result.createObjectStore(STORE);
      this.database = settled(request);
    }
    return this.database;
  }
}
