import { readText } from '../../util/read-text.ts';
import { UsageError } from '../../util/usage-error.ts';

/** The certificates of a --ca-file, in PEM. */
export async function readCaFile(path: string): Promise<string> {
  const { X509Certificate } = await import('node:crypto');
  const blocks =
    (await readText(path, 'the CA file', 10)).match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
  if (!blocks.length) throw new UsageError(`${path} holds no certificate in PEM form (-----BEGIN CERTIFICATE-----).`);
  return blocks
    .map((block, index) => {
      try {
        return new X509Certificate(Buffer.from(block.replace(/-----[A-Z ]+-----/g, ''), 'base64')).toString();
      } catch {
        throw new UsageError(`Certificate ${index + 1} in ${path} is damaged.`);
      }
    })
    .join('');
}
