// Decompression with a size limit. The output so far is kept when the limit is reached or the data is corrupt.
import type { Transform } from 'node:stream';
import { constants, createBrotliDecompress, createGunzip, createInflateRaw } from 'node:zlib';
import pLimit from 'p-limit';

export interface Inflated {
  body: Buffer;
  cut?: 'size' | 'encoding';
}

const CHUNK_SIZE = 128 * 1024;

export const isGzip = (bytes: Buffer): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** Where the deflate data of a gzip file starts. Browsers read only that, and ignore a wrong checksum or bytes after it. */
function gzipDataStart(bytes: Buffer): number {
  const flags = bytes[3] ?? 0;
  let at = flags & 4 ? 12 + (bytes[10] ?? 0) + 256 * (bytes[11] ?? 0) : 10;
  for (const text of [8, 16]) if (flags & text) at = bytes.indexOf(0, at) + 1;
  return flags & 2 ? at + 2 : at;
}

function through(stream: Transform, bytes: Buffer, limit: number): Promise<Inflated> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const finish = (cut?: Inflated['cut']): void => {
      stream.destroy();
      resolve({ body: Buffer.concat(chunks, Math.min(size, limit)), cut });
    };
    stream.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limit) finish('size');
    });
    stream.on('error', () => finish('encoding')).on('end', finish);
    stream.end(bytes);
  });
}

async function decompress(coding: string, bytes: Buffer, limit: number): Promise<Inflated> {
  const { Z_SYNC_FLUSH, BROTLI_OPERATION_FLUSH } = constants;
  const options = { finishFlush: coding === 'br' ? BROTLI_OPERATION_FLUSH : Z_SYNC_FLUSH, chunkSize: CHUNK_SIZE };
  if (coding === 'br') return through(createBrotliDecompress(options), bytes, limit);
  if (coding === 'zstd') return { body: Buffer.alloc(0), cut: 'encoding' };
  if (coding === 'deflate') {
    // Many servers send raw deflate under this name.
    const wrapped = bytes.length > 1 && (bytes.readUInt8(0) & 15) === 8 && bytes.readUInt16BE(0) % 31 === 0;
    return through(createInflateRaw(options), bytes.subarray(wrapped ? 2 : 0), limit);
  }
  if (!isGzip(bytes)) return { body: bytes };
  const whole = await through(createGunzip(options), bytes, limit);
  return whole.cut === 'encoding' ? through(createInflateRaw(options), bytes.subarray(gzipDataStart(bytes)), limit) : whole;
}

const oneAtATime = pLimit(1);

/** Undoes a Content-Encoding. One body at a time, so that many small bombs are never in memory together. */
export function inflate(bytes: Buffer, contentEncoding: string, limit: number): Promise<Inflated> {
  const codings = contentEncoding.toLowerCase().match(/gzip|deflate|\bbr\b|zstd/g) ?? [];
  return oneAtATime(async () => {
    let result: Inflated = { body: bytes };
    for (const coding of codings.reverse().slice(0, 5)) {
      const next = await decompress(coding, result.body, limit);
      result = { body: next.body, cut: next.cut ?? result.cut };
    }
    return result;
  });
}
