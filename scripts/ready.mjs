// Makes this checkout ready to run. With --light, only for `check` and `fix`. With --no-build, it only installs.
import { install, installAndBuild } from './checkout.mjs';

const step = process.argv.includes('--no-build') ? install : installAndBuild;
step(process.argv.includes('--light') ? 'light' : 'full');
