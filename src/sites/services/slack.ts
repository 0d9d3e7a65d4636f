// An invite's page answers 200 whether the invite is valid or not, and a script fills it. No public API tells, but some
// versions of the page carry the state for that script, in a field that is not documented.
// Sources: github.com/opencollective/opencollective/issues/7023, github.com/Soluto/kamus/issues/357 (the words).
import { pathOf } from '../../util/url-parts.ts';
import { removed, type Service } from './service.ts';

const INVITE = /^\/(?:join|t\/[\w-]+)\/shared_invite\/./;
const STATE = /isSharedInviteError(?:&quot;|")\s*:\s*(true|false)/;
const SAYS_LAPSED = /link is no longer active|invitation (?:has )?expired/i;
const SAYS_VALID = /\bJoin .{1,100} on Slack\b|\bSee what .{1,100} is up to\b/;

export const SLACK: Service = {
  hosts: ['*.slack.com'],
  readPage(url, page) {
    if (!INVITE.test(pathOf(url))) return undefined;
    const [isError, { text }] = [STATE.exec(page.decodedSource)?.[1], page.outline];
    if (isError === 'true' || SAYS_LAPSED.test(text)) return removed('Slack says that this invite is no longer active.');
    if (isError === 'false' || SAYS_VALID.test(text)) return undefined;
    return { reason: 'needs-browser', evidence: 'Slack shows whether an invite is still active only once its script has run.' };
  },
};
