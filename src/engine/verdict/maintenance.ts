// The page that a site shows in place of every other while it is being worked on.
import { pathOf } from '../../util/url-parts.ts';

const NOTICE =
  /maint?enance|back (?:soon|shortly|in a)|right back|temporarily (?:unavailable|down|offline)|briefly unavailable|site (?:is )?(?:offline|updating)|service unavailable|wartung|mantenimiento|manutenzione|manutenção|onderhoud|vedlikehold|underhåll/i;
const ADDRESS = /\/(?:maintenance|offline|unavailable|wartung|50[023])[\w.-]*\/?$/i;

/** Only a suspicion, since an article may be about maintenance. A page that worked before settles it. */
export const mayBeMaintenancePage = (title: string | undefined): boolean => title !== undefined && NOTICE.test(title);

export const mayBeMaintenanceUrl = (url: string): boolean => ADDRESS.test(pathOf(url));
