import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Identity } from '../../src/engine/probe/identity.ts';
import { linkCause } from '../../src/engine/verdict/harm.ts';
import { carriesSecret, maskSecrets } from '../../src/engine/verdict/secrets.ts';
import { isTokenShaped } from '../../src/engine/verdict/tokens.ts';

const SEEDED = { seed: 11, numRuns: 500 };
const at = (path) => new URL(path, 'https://pears.example').href;
const signedIn = (path) => linkCause(at(path), { internal: true, signedIn: true });
const words = (text) => text.trim().split(/\s+/);

test.each(
  words(`/docs/42/delete /wiki/Pears/delete /tree/9/remove /wiki/logout.action /wiki/Special:UserLogout /docs/auth/sign_out /orders/12/refund
  /tickets/7/escalate /messages/4/mark-as-read /post/5/vote/up /users/3f2a9c1e77/impersonate /invoices/2021/void /posts/hello/publish
  /items/42/delete.html /archive/42 /toggle.php?id=3 /posts/new /item/7?action=archive /a?cmd=frob /a?bulk_action=x /a?archive=7
  /a?markRead=7 /a?frob=1 /a?x=publish /a?h=0a1b2c3d4e /a?k=Zx81Qp7LmA02vBc9 /a?9f2c41d7e0b85a36c1d49f2c41d7e0b8=1 /?p=x;a=frob
  /cart/items/5/increment /admin/reindex /admin/sync /notifications/mark_all_as_read /inbox/readall /user/alice/follow /projects/pears/archive
  /todo/done/5 /tickets/ABC-123/escalate /items/5/remove-from-my-list /5/archive /posts/5-my-title/archive /posts/5/force-sync
  /docs/5/soft-delete /user_delete.php?u=5 /item-delete/5 /ban/alice /login-as/5 /auth/end-session /?_switch_user=bob /?r=post/archive&id=4
  /index.php?page=ban&id=4 /index.php?url=posts/5/delete /a?action=list_clear /a?task=showdelete /a?action=3 /a?id=5&status=closed`),
)('with credentials, %s is not requested', (path) => expect(signedIn(path)).toBeDefined());

test.each(
  words(`/ /docs/sql-delete.html /wiki/Delete /docs/reference/Map/delete /papers/accepted/a /2023/11/hello/ /2023/11/11/hello /blog/2023/recap
  /3/library/os.html /docs/15/install.html /users/5/profile /products/42/reviews /products/42/blue-widget /projects/7/settings
  /questions/12/how-to-delete-a-file /page/2/ /blog/archive /archive/2023 /tag/delete/ /tag/trash/feed/ /files/7/report.pdf
  /blog/how-we-fixed-our-logout /html5/canvas /guides/html5/canvas /a?page=1 /a?id=5f2c41d7e0b85a36c1d4aaaa /a?action=view&id=3 /a?q=delete
  /a?sort=name&order=asc /a?start=20 /a?start_date=2024-01-01 /a?utm_source=mail /a?lang=de /a?tab=billing /a?v=0a1b2c3d4e
  /invoices/5/pdf /guides/cli/deploy /docs/2-basics/start /docs/publish/npm /users/alice/posts /a?r=post/view&id=4 /a?job=5 /a?status=closed`),
)('with credentials, %s is a page', (path) => expect(signedIn(path)).toBeUndefined());

test('no unknown command is requested with credentials', () => {
  const key = fc.constantFrom('action', 'do', 'op', 'cmd', 'task', 'Mode', 'wp_action');
  fc.assert(
    fc.property(key, fc.stringMatching(/^z[a-z_]{2,12}$/), (name, command) => {
      expect(signedIn(`/docs/page?id=3&${name}=${command}`)).toBeDefined();
    }),
    SEEDED,
  );
});

test('over 99% of random tokens are masked whatever its name, and masking twice changes nothing', () => {
  const bytes = fc.sample(fc.noBias(fc.uint8Array({ minLength: 16, maxLength: 32 })), SEEDED).map(Buffer.from);
  for (const encoding of ['hex', 'base64', 'base64url']) {
    const tokens = bytes.map((each) => encodeURIComponent(each.toString(encoding)));
    const masked = tokens.map((token) => maskSecrets(at(`/a?zq=${token}&b=1`)));
    expect(masked.filter((url) => !/\?zq=\*\*\*\w{4}&b=1$/.test(url)).length, encoding).toBeLessThan(5);
    expect(masked.map(maskSecrets)).toEqual(masked);
  }
});

test.each(
  words(`?p=x;a=y;token=T ?a=1;k=T;b=2 ?next=%252Fa%253Ftoken%253DT ?k=5,T ?k=ann@pears.example|T ?k=Bearer%20T
  ?next=https%3A%2F%2Fpears.example%2Freset%2FT&b=1 ?state=%7B%22k%22%3A%22T%22%7D`),
)('the token in %s is masked', (query) => {
  const masked = maskSecrets(at(`/a${query.replace('T', 'Zx81Qp7LmA02vBc9Kd3')}`));
  expect(masked).not.toContain('Zx81Qp7');
  expect(maskSecrets(masked)).toBe(masked);
});

test('a slug with model numbers is no secret', () => {
  expect(carriesSecret(at('/reset-your-router/wrt54g2-v1-setup-guide'))).toBe(false);
});

test('a value that only looks like a token keeps nobody from checking the link, and two such links stay apart', () => {
  const [first, second] = [at('/a?zq=9f2c41d7e0b85a36c1d4'), at('/a?zq=9f2c41d7e0b85a3677aa')];
  expect(carriesSecret(first)).toBe(false);
  expect([first, second].map(maskSecrets)).toEqual([at('/a?zq=***c1d4'), at('/a?zq=***77aa')]);
});

test.each(
  words(`2023-11-11T09:00:00Z 20231111T090000Z H2O2_production_in_cells iphone+15+pro+4k60fps HowToBakeSourdoughBread
  https%3A%2F%2Fpears.example%2Fa1b2c3 report-2023Q4-final.pdf Donaudampfschifffahrtsgesellschaft 1234567890123456789
  getElementsByTagNameNS spring_sale_2024_newsletter_v2 XMLHttpRequestEventTarget %E6%97%A5%E6%9C%AC%E8%AA%9E%E6%97%A5`),
)('%s is no token', (value) => expect(isTokenShaped(value)).toBe(false));

test('of the cookies and headers, only the secrets are hidden', () => {
  const header = [
    'Cookie: sid=abcdefghijkl; consent=accepted; tz=Europe/Berlin; auth_state=verified; x=7be1c09a44d2',
    'X-Stage: production',
    'X-Preview: plum-and-quince',
  ];
  expect(new Identity({ header }, [at('/')]).secrets).toEqual(['abcdefghijkl', '7be1c09a44d2', 'plum-and-quince']);
});
