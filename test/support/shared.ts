const closers = [];

/** Returns a getter for something that is opened on first use, and closed after the last test of the file. */
export function sharedInFile(open, close) {
  let opened = null;
  return () => {
    if (opened) return opened;
    opened = open();
    closers.push(async () => {
      const closing = opened;
      opened = null;
      await close(await closing);
    });
    return opened;
  };
}

export const closeShared = () => Promise.all(closers.splice(0).map((close) => close()));
