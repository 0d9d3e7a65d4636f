// The guard: which addresses and ports may be connected to.
import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

/** IPv6 ranges that carry an IPv4 address, and the byte where it starts: mapped, translated, compatible, NAT64 and 6to4. */
const EMBEDDING_RANGES: readonly [range: string, start: number][] = [
  ['::ffff:0:0/96', 12],
  ['::ffff:0:0:0/96', 12],
  ['::/96', 12],
  ['64:ff9b::/96', 12],
  ['2002::/16', 2],
];

/** The address that a packet ends up at. */
function unwrapped(address: Address): Address {
  if (address.kind() === 'ipv4' || address.range() === 'loopback' || address.range() === 'unspecified') return address;
  const start = EMBEDDING_RANGES.find(([range]) => address.match(ipaddr.parseCIDR(range)))?.[1];
  return start === undefined ? address : new ipaddr.IPv4(address.toByteArray().slice(start, start + 4));
}

function isPublic(address: Address): boolean {
  if (address.range() !== 'unicast') return false;
  // Azure serves its hosts' own configuration from one address in public space.
  return address.kind() === 'ipv4' ? address.toString() !== '168.63.129.16' : address.match(ipaddr.parseCIDR('2000::/3'));
}

/** Tells whether an IP address is public or inside one of the allowed networks. */
export function addressGuard(allowNetwork: readonly string[] = []): (ip: string) => boolean {
  const networks = allowNetwork.map((text) => ipaddr.parseCIDR(text.includes('/') ? text : singleAddress(text)));
  const allowed = (address: Address): boolean =>
    networks.some((range) => range[0].kind() === address.kind() && address.match(range));
  return (ip) => {
    if (!ipaddr.isValid(ip)) return false;
    const address = unwrapped(ipaddr.parse(ip));
    return isPublic(address) || allowed(address);
  };
}

export const allowsEveryAddress = (allowNetwork: readonly string[] = []): boolean => allowNetwork.includes('0.0.0.0/0');

/** The narrowest range that allows this address. */
export function singleAddress(ip: string): string {
  const address = unwrapped(ipaddr.parse(ip));
  return `${address}/${address.kind() === 'ipv4' ? 32 : 128}`;
}

export function isInRange(ip: string, range: string): boolean {
  if (!ipaddr.isValid(ip) || !ipaddr.isValidCIDR(range)) return false;
  const [address, network] = [ipaddr.parse(ip), ipaddr.parseCIDR(range)];
  return address.kind() === network[0].kind() && address.match(network);
}

/** The Fetch standard's bad ports, which belong to other protocols. */
const UNSAFE_PORTS = new Set([
  0, 1, 7, 9, 11, 13, 15, 17, 19, 20, 21, 22, 23, 25, 37, 42, 43, 53, 69, 77, 79, 87, 95, 101, 102, 103, 104, 109, 110, 111, 113,
  115, 117, 119, 123, 135, 137, 139, 143, 161, 179, 389, 427, 465, 512, 513, 514, 515, 526, 530, 531, 532, 540, 548, 554, 556,
  563, 587, 601, 636, 989, 990, 993, 995, 1719, 1720, 1723, 2049, 3659, 4045, 4190, 5060, 5061, 6000, 6566, 6665, 6666, 6667,
  6668, 6669, 6679, 6697, 10080,
]);

export const isUnsafePort = (port: number): boolean => UNSAFE_PORTS.has(port);
