/** Lends each of a few things to one user at a time, in the order asked. What came back last is lent first. */
export class Seats<Seat> {
  readonly #free: Seat[];
  readonly #waiting: ((seat: Seat) => void)[] = [];

  constructor(seats: readonly Seat[]) {
    this.#free = [...seats];
  }

  async use<T>(work: (seat: Seat) => Promise<T>): Promise<T> {
    const seat = this.#free.length ? (this.#free.pop() as Seat) : await new Promise<Seat>((take) => this.#waiting.push(take));
    try {
      return await work(seat);
    } finally {
      const next = this.#waiting.shift();
      if (next) next(seat);
      else this.#free.push(seat);
    }
  }
}
