// Servers write a session into every link for a client that keeps no cookies. A visitor's browser keeps them and never
// sees these, and each is new on every page, so they would make the smallest site endless.

const IN_PATH = /;jsessionid=[^/?;]*/i;
const IN_QUERY = /(?<=[?&])(?:phpsessid|jsessionid|oscsid|zenid|sid(?==[\da-f]{32}(?:&|$)))=[^&]*(?:&|$)/gi;

export function withoutSession(url: string): string {
  const rest = url.replace(IN_PATH, '');
  const stripped = rest.replace(IN_QUERY, '');
  return stripped === rest ? rest : stripped.replace(/[?&]$/, '');
}
