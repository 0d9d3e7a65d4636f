/** Runs tasks in order, only a few in each turn of the event loop. */
export class Turns {
  readonly #perTurn: number;
  readonly #waiting: (() => void)[] = [];

  constructor(perTurn: number) {
    this.#perTurn = perTurn;
  }

  take(task: () => void): void {
    if (this.#waiting.push(task) === 1) setImmediate(this.#run);
  }

  readonly #run = (): void => {
    const tasks = this.#waiting.splice(0, this.#perTurn);
    if (this.#waiting.length) setImmediate(this.#run);
    for (const task of tasks) task();
  };
}
