/** `slot` is the item's index, which only the heap writes. It is -1 outside the heap. */
export interface Ranked {
  rank: number;
  slot: number;
}

/** A priority queue, highest rank first, whose items can rise while they wait. */
export class Heap<T extends Ranked> {
  readonly #items: T[] = [];

  get top(): T | undefined {
    return this.#items[0];
  }

  /** Adds the item, or moves it up after its rank has grown. */
  put(item: T): void {
    const items = this.#items;
    let slot = item.slot < 0 ? items.length : item.slot;
    while (slot > 0) {
      const parent = items[(slot - 1) >> 1] as T;
      if (parent.rank >= item.rank) break;
      const above = parent.slot;
      this.#place(parent, slot);
      slot = above;
    }
    this.#place(item, slot);
  }

  pop(): T | undefined {
    const items = this.#items;
    const top = items[0];
    const last = items.pop();
    if (!top || !last) return undefined;
    if (last !== top) {
      let slot = 0;
      for (let left = 1; left < items.length; left = slot * 2 + 1) {
        const right = items[left + 1];
        const child = right && right.rank > (items[left] as T).rank ? right : (items[left] as T);
        if (child.rank <= last.rank) break;
        const below = child.slot;
        this.#place(child, slot);
        slot = below;
      }
      this.#place(last, slot);
    }
    top.slot = -1;
    return top;
  }

  #place(item: T, slot: number): void {
    this.#items[slot] = item;
    item.slot = slot;
  }
}
