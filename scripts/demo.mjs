// `npm run demo`: only the dashboard needs the full install.
import { installAndBuild } from './checkout.mjs';

installAndBuild(process.argv.includes('--dashboard') ? 'full' : 'light');
await import('../demo/run.mjs');
