// Signs that a site shows one page in place of every other while it is being worked on. They are only suspicions, since a
// page may be about maintenance. Requesting a page that worked before decides.
import { hostOf, pathOf } from '../../util/url-parts.ts';
import type { PageFacts } from '../extract/facts.ts';

const TITLE = /maintenance|service unavailable|wartung|mantenimiento|manutenzione|manutenção|onderhoud|vedlikehold|underhåll/i;
const HOST = /^(?:maintenance|status|offline)\./;
const ADDRESS = /\/(?:maintenance|offline|unavailable|wartung|50[023])[\w.-]*\/?$/i;

export const hasMaintenanceTitle = (facts: PageFacts | undefined): boolean => TITLE.test(facts?.title ?? '');

export const mayBeMaintenanceUrl = (url: string): boolean => ADDRESS.test(pathOf(url)) || HOST.test(hostOf(url));
