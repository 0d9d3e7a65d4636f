import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './command.ts';

/** Makes certificates with openssl. One without an `issuer` signs itself. */
export function certificateMaker() {
  const folder = scratchFolder();
  const openssl = (...args) => execFileSync('openssl', args, { cwd: folder, stdio: 'pipe' });
  let serial = 0;
  return (name, { issuer = undefined, authority = false, names = 'IP:127.0.0.2', days = 2, issuerUrl = undefined } = {}) => {
    const lines = [authority ? 'basicConstraints=critical,CA:true' : `subjectAltName=${names}`];
    if (issuerUrl) lines.push(`authorityInfoAccess=caIssuers;URI:${issuerUrl}`);
    writeFileSync(join(folder, 'extensions'), lines.join('\n'));
    openssl('ecparam', '-genkey', '-name', 'prime256v1', '-noout', '-out', `${name}.key`);
    openssl('req', '-new', '-key', `${name}.key`, '-subj', `/CN=${name}`, '-out', 'request');
    const signer = issuer ? ['-CA', `${issuer.name}.crt`, '-CAkey', `${issuer.name}.key`] : ['-signkey', `${name}.key`];
    const terms = ['-set_serial', String(++serial), '-days', String(days), '-extfile', 'extensions'];
    openssl('x509', '-req', '-in', 'request', ...signer, ...terms, '-out', `${name}.crt`);
    const [key, cert] = ['key', 'crt'].map((ending) => readFileSync(join(folder, `${name}.${ending}`), 'utf8'));
    return { name, key, cert, path: join(folder, `${name}.crt`) };
  };
}
