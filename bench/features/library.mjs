// Checks a target with the library, and prints the report's summary.
import { check } from '../../dist/index.js';

const [target, options] = process.argv.slice(2);
console.log(JSON.stringify((await check(target, JSON.parse(options))).summary));
