import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ALWAYS_ACTS, actionIn, VERBS } from '../../src/engine/verdict/actions.ts';
import { carriesSecret, maskSecrets } from '../../src/engine/verdict/secrets.ts';

const SEEDED = { seed: 7, numRuns: 1000 };
const at = (path) => new URL(path, 'https://pears.example').href;
const word = fc.constantFrom(...ALWAYS_ACTS, ...VERBS);

test.each([
  '/users/sign_out',
  '/Account/LogOff',
  '/logout.html',
  '/customer/account/logout/referer/abc/',
  '/wp-login.php?action=logout',
  '/%6Cogout',
  '/unsubscribe/lists/weekly',
  '/?unsubscribe=1',
  '/cart/add/42',
  '/cart/add?id=1',
  '/wishlist/index/add/',
  '/?add_to_wishlist=3',
  '/index.php?route=checkout/cart/add',
  '/comments/7/delete/',
  '/delete/7',
  '/delete/ann',
  '//learn.pears.example/logout',
  '//docs.pears.example/account/delete',
  '/admin/category/delete',
  '/tags/delete/7',
  '/delete_task.php?id=3',
  '/deleteCustomer/3',
  '/posts/delete/hello-world',
  '?delete_id=3',
  '?action=del&id=3',
  '?page=logout',
  '?title=Special:UserLogout',
  '/auth/logout-all',
  '/delete.php?id=7',
  '/account/delete-account',
  '/orders/9/cancel',
  '/confirm-email?u=1',
  '/ucp.php?mode=logout',
  '/wiki/Pear?action=delete',
  '/cart?remove_item=ab12',
  '/blog/12/delete',
  '/delete.html?id=4',
])('%s is an action', (path) => expect(actionIn(at(path))).toBeDefined());

test.each([
  '/sql-delete.html',
  '/lang/delete.html',
  '/blog/how-to-log-out-everywhere',
  '/docs/auth/logout',
  '/reference/cart/add',
  '/wiki/Delete',
  '/tag/unsubscribe',
  '/search?q=delete',
  '/cart',
  '/cancellation-policy',
  '/login',
  '/catalogue/output',
  '/remove/stains-from-linen',
  '/?action=view',
  '/?confirm=0',
  '/help/delete-account',
  '/owner/repo/blob/main/delete.js',
  '/subscribe',
  '//docs.pears.example/api/delete',
  '/delete-files-in-linux/2',
  '/deleted-scenes?id=3',
  '/accept-cookies',
  '?page=delete',
])('%s is a document', (path) => expect(actionIn(at(path))).toBeUndefined());

test('an action word counts in any letter case, escaped or not, and before any identifier', () => {
  const ending = fc.constantFrom('', '/', '.php', '/42', '?id=1', '/3f2a9c1e');
  fc.assert(
    fc.property(word, fc.boolean(), fc.boolean(), ending, (action, upper, escaped, tail) => {
      const cased = upper ? action.toUpperCase() : action;
      const spelled = escaped ? `%${cased.charCodeAt(0).toString(16)}${cased.slice(1)}` : cased;
      expect(actionIn(at(`/items/7/${spelled}${tail}`))).toBeDefined();
      expect(actionIn(at(`/admin?action=${spelled}`))).toBeDefined();
    }),
    SEEDED,
  );
});

test('an action word inside a title, a search or a manual does not count', () => {
  fc.assert(
    fc.property(word, (action) => {
      for (const path of [`/why-we-${action}-so-often`, `/find?q=${action}`, `/docs/api/${action}`])
        expect(actionIn(at(path))).toBeUndefined();
    }),
    SEEDED,
  );
});

test.each([
  ['/a?x=1&access_token=s3cr3t&y=2', '/a?x=1&access_token=***&y=2'],
  ['/a?X-Amz-Signature=ab12&_wpnonce=cd34', '/a?X-Amz-Signature=***&_wpnonce=***'],
  ['/a?user%5Bpassword%5D=hunter', '/a?user%5Bpassword%5D=***'],
  ['/a?key=9f2c41d7a0b35e68', '/a?key=***'],
  ['/a?key=Ab3dE9fG2hJ4kL6m', '/a?key=***'],
  ['/a?token_hash=a1&oobCode=b2', '/a?token_hash=***&oobCode=***'],
  ['//key_0123456789abcdefghij@pears.example/', '//***@pears.example/'],
  ['/reset-password/9f2c41d7a0b35e68c1/', '/reset-password/***/'],
  ['/login?next=%2Fa%3Ftoken%3Dabc%26b%3D1', '/login?next=%2Fa%3Ftoken%3D***%26b%3D1'],
  ['/login?next=/a?token=abc', '/login?next=/a?token=***'],
  ['/m/eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjMifQ.c2ln', '/m/***'],
  ['//ann:hunter@pears.example/', '//ann:***@pears.example/'],
])('the secret of %s is masked', (path, masked) => expect(maskSecrets(at(path))).toBe(at(masked)));

test.each([
  '/a?code=US&key=colour',
  '/a?token=',
  '/library/token.html',
  '/a?pageToken=CAoQAA',
  '/@ann',
  '/password/how-to-choose-a-good-one-in-2026',
])('%s carries none', (path) => expect(carriesSecret(at(path))).toBe(false));

test('no value of a secret parameter survives masking, and masking twice changes nothing', () => {
  const key = fc.constantFrom('token', 'API_KEY', 'sig', 'client_secret', 'Password');
  fc.assert(
    fc.property(key, fc.string(), fc.webQueryParameters(), (name, value, before) => {
      const masked = maskSecrets(at(`/a?${before}&${name}=${encodeURIComponent(`Zq${value}qZ`)}&z=1`));
      expect(masked.endsWith(`&${name}=***&z=1`)).toBe(true);
      expect(maskSecrets(masked)).toBe(masked);
    }),
    SEEDED,
  );
});
