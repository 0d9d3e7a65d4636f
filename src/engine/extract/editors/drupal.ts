// Drupal 7 and later, by its settings and the markup of its core templates.
import type { Page } from '../html.ts';
import { onSite } from './addresses.ts';
import { attributeOf } from './elements.ts';
import { BODY, GENERATED, type Layout, settingIn } from './layout.ts';

const TEXT_FIELD = /(?:^|\s)(?:field--?name-(?:field-)?body|field--?type-text-(?:long|with-summary))(?:\s|$)/;
/** A view lists other nodes, and a custom block has a body of its own. */
const ADDED =
  /(?:^|\s)(?:view|block-block|block-block-content\S*|block-content|comment|field--type-entity-reference|links)(?:\s|$)/;

export function drupalLayout({ source, markup, bodyClasses, application }: Page, url: string): Layout | undefined {
  if (application?.name !== 'Drupal' && !/\bpage-node-\d/.test(bodyClasses)) return undefined;
  const settings = source.search(/data-drupal-selector="drupal-settings-json"|\(Drupal\.settings,/);
  if (settings < 0) return undefined;
  const base = settingIn(markup, source[settings] === '(' ? 'basePath' : 'baseUrl', settings);
  const prefix = settingIn(markup, 'pathPrefix', settings) ?? '';
  const site = base?.endsWith('/') && /^(?:[\w-]+\/)?$/.test(prefix) && onSite(base + prefix, url);
  if (!site) return undefined;
  const start = /[?&]q=/.test(url) ? `${site}?q=` : site;
  const path = /^node\/(\d+)$/.exec(settingIn(markup, 'currentPath', settings) ?? '');
  const ownId = (path ?? /(?:^|\s)page-node-(\d+)(?:\s|$)/.exec(bodyClasses))?.[1];
  return {
    edit: ownId && `${start}node/${ownId}/edit`,
    partOf({ id, classes, start: at, contentStart }) {
      const comment = /^comment-(\d+)$/.exec(id)?.[1];
      if (comment) return { is: 'post', edit: `${start}comment/${comment}/edit` };
      const isNode = source.slice(at, contentStart).includes('data-history-node-id');
      const node = /^node-(\d+)$/.exec(isNode ? `node-${attributeOf(source, at, 'data-history-node-id')}` : id)?.[1];
      if (node) return { is: 'post', edit: `${start}node/${node}/edit` };
      // A comment form's field has the classes of the field that it edits.
      if (classes.includes('form-wrapper')) return GENERATED;
      return TEXT_FIELD.test(classes) ? BODY : ADDED.test(classes) ? GENERATED : undefined;
    },
  };
}
