// Maps network errors to reasons.
import type { Cause } from '../../model/outcome.ts';
import type { Reason } from '../../model/reasons.ts';

/** An error whose reason is already known. */
export class NetError extends Error {
  readonly failure: Cause;

  constructor(reason: Reason, evidence: string, address?: string) {
    super(evidence);
    this.failure = address ? { reason, evidence, address } : { reason, evidence };
  }
}

export const codeOf = (error: unknown): string => String((error as { code?: unknown } | undefined)?.code ?? '');

const BY_CODE: readonly [code: RegExp, reason: Reason, evidence: string][] = [
  [/^ECONNREFUSED$/, 'refused', 'The server refused the connection.'],
  [/^ETIMEDOUT$/, 'timeout', 'The connection timed out.'],
  [/^E(?:NETUNREACH|NETDOWN|ADDRNOTAVAIL|AFNOSUPPORT)$/, 'local-failure', 'The checker has no route to the server.'],
  [/^EHOST(?:UNREACH|DOWN)$/, 'local-failure', "The server cannot be reached from the checker's network."],
  [/^E(?:MFILE|NFILE|NOBUFS|NOMEM|ADDRINUSE)$/, 'local-failure', 'The checker ran out of sockets.'],
  [/^E(?:ACCES|PERM)$/, 'local-failure', "The checker's system does not allow the connection."],
  [/HEADERS?_OVERFLOW$/, 'protocol-error', 'The answer has more than 256 KB of headers.'],
  [/^ERR_(?:SSL|TLS|OSSL)_|^EPROTO$/, 'protocol-error', 'No secure connection could be agreed with the server.'],
  [/^HPE_|^ERR_HTTP2_/, 'protocol-error', 'The answer is not valid HTTP.'],
  [/^UND_ERR_INVALID_ARG$|^ERR_INVALID|^ERR_UNESCAPED/, 'local-failure', 'The request could not be written.'],
];

export function causeOfError(error: unknown): Cause {
  if (error instanceof NetError) return error.failure;
  const row = BY_CODE.find(([code]) => code.test(codeOf(error)));
  return row
    ? { reason: row[1], evidence: row[2] }
    : { reason: 'connection-lost', evidence: 'The server dropped the connection without an answer.' };
}

/** Whether the tolerant client might read what the quick one could not. */
export function needsTolerance(error: unknown): boolean {
  const { name, message } = error as Error;
  if (name === 'HTTPParserError' || message === 'bad response' || message === 'bad upgrade') return true;
  return /NO_APPLICATION_PROTOCOL|CONTENT_LENGTH_MISMATCH/.test(codeOf(error));
}

const CERTIFICATE_FAULTS: readonly [code: RegExp, fault: string][] = [
  [/^CERT_HAS_EXPIRED$/, 'has expired'],
  [/^CERT_NOT_YET_VALID$/, 'is not valid yet'],
  [/ALTNAME_INVALID$|^HOSTNAME_MISMATCH$/, 'is for another name'],
  [/^DEPTH_ZERO_SELF_SIGNED_CERT$/, 'is self-signed'],
  [/^CERT_REVOKED$/, 'has been revoked'],
  [/ISSUER|LEAF_SIGNATURE|IN_CHAIN/, 'is not from a trusted authority'],
];

export function certificateError(code: string): NetError {
  const fault = CERTIFICATE_FAULTS.find(([pattern]) => pattern.test(code))?.[1] ?? 'is not valid';
  return new NetError('bad-certificate', `The site's certificate ${fault}, so browsers show a warning.`);
}
