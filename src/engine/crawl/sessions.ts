// Servers write a session id into every link for a client without cookies. It is new on every page, which would make any
// site endless, and a visitor's browser never sees it.

const IN_PATH = /;jsessionid=[^/?;]*/i;
const IN_QUERY = /(?<=[?&])(?:phpsessid|jsessionid|oscsid|zenid|sid(?==[\da-f]{32}(?:&|$)))=[^&]*(?:&|$)/gi;

export function withoutSession(url: string): string {
  const rest = url.replace(IN_PATH, '');
  const stripped = rest.replace(IN_QUERY, '');
  return stripped === rest ? rest : stripped.replace(/[?&]$/, '');
}
